"""The rules in force, as a book that a family could play from.

The book is made of the authors' `sentences` and a few fixed `texts`, all in its reader's language.
`phrases` and `instructions` put expressions and steps in English, for the appendix and for a rule
with no sentence. `writer` builds a `document`, which `render` turns into Markdown, HTML or text.
"""

from hoyle.rulebook.api import reference, rulebook

__all__ = ["reference", "rulebook"]
