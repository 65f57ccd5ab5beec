"""Declares what a game has, and lays out its state. `declarations` is the way in."""
