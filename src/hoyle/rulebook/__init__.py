"""The rules in force, as a book that a family could play from.

The authors' own sentences lead. `phrases` and `instructions` add words only where those come out
as plain English, and the `appendix` has the exact rules for all the rest. `writing` makes a
`document` of them, which `markdown`, `webpage` and `plain` set, each escaping as it must.
"""

from hoyle.rulebook.forms import reference, rulebook

__all__ = ["reference", "rulebook"]
