"""Static analyses of the core, which the checker, both engines and the bots share."""
