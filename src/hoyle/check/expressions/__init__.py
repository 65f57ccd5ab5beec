"""Checks expressions and lowers them to the core. `expressions` is the way in."""
