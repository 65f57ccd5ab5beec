"""Syntax errors in the author's words: the likeliest cause of each, and how to mend it."""
