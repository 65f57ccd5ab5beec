"""The rules in force, as a book that a family could play from.

The authors' own sentences come first. `phrases` and `instructions` word expressions and steps where
that gives plain English, and an appendix has the exact rules for the rest. `writer` builds a
`document`, which `render` turns into Markdown, HTML or plain text.
"""

from hoyle.rulebook.api import reference, rulebook

__all__ = ["reference", "rulebook"]
