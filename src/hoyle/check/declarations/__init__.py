"""Declares what a game has, and lays out its state. The checker starts at `names`."""
