"""The whole rule book, and the extracts of it that the terminal's `rules` command prints."""

from collections.abc import Iterator

from hoyle.errors import UsageError, did_you_mean, echoed, shortened
from hoyle.game import Rules
from hoyle.game.rules import Players
from hoyle.rulebook.document import Paragraph, Section
from hoyle.rulebook.phrases import words
from hoyle.rulebook.render import as_html, as_lines, as_markdown, first_line
from hoyle.rulebook.writer import write

_FORMS = {"markdown": as_markdown, "html": as_html}
_IN_SHORT = ("variants", "moves", "laws", "triggers", "endings")


def rulebook(rules: Rules, form: str = "markdown", players: Players = None) -> str:
    """The rules in force, as `"markdown"` or as a whole `"html"` page.

    The board and the numbers of cards are for `players`, or else for the most who can play.
    """
    if form not in _FORMS:
        raise UsageError(f"a rule book is 'markdown' or 'html', not {echoed(form)}")
    return _FORMS[form](write(rules, players))


def reference(rules: Rules, players: Players, topic: str) -> list[str]:
    """Lines to read in the midst of a game: the rules in short, or `all`, or those of one name."""
    book = write(rules, players, repeat=topic.casefold() != "all")
    if not topic:
        return [*_in_short(book), "", "`rules NAME` gives one in full, and `rules all` the book."]
    if topic.casefold() == "all":
        return [line for block in book.blocks[:-1] for line in as_lines(block)]
    named = [(s.title.casefold(), s) for s in _sections(book)]
    wanted = words(topic).casefold()
    found = [s for name, s in named if name == wanted] or [s for name, s in named if wanted in name]
    if not found:
        hint = did_you_mean(wanted, dict(named)) or "`rules all` gives the whole book."
        raise UsageError(f"No rule is called `{shortened(topic)}`: {hint}")
    return [line for section in found for line in as_lines(section)]


def _sections(section: Section) -> Iterator[Section]:
    for block in section.blocks:
        if isinstance(block, Section):
            yield block
            yield from _sections(block)


def _in_short(book: Section) -> Iterator[str]:
    for part in book.blocks:
        if isinstance(part, Paragraph):
            yield part.text
        elif isinstance(part, Section) and part.anchor in _IN_SHORT:
            yield from ("", part.title)
            for rule in _sections(part):
                yield f"  {rule.title}: {first_line(rule.blocks[0])}"
