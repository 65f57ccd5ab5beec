"""The whole rule book, and the extracts of it that the terminal's `rules` command prints."""

from collections.abc import Iterator

from attrs import evolve

from hoyle.errors import UsageError, did_you_mean, echoed, shortened
from hoyle.game import Rules
from hoyle.game.rules import Players
from hoyle.rulebook.document import Paragraph, Section
from hoyle.rulebook.phrases import words
from hoyle.rulebook.render import as_html, as_lines, as_markdown, first_line
from hoyle.rulebook.writer import write

_IN_SHORT = ("goal", "flow", "turn", "moves", "laws", "triggers", "variants")


def rulebook(rules: Rules, form: str = "markdown", players: Players = None) -> str:
    """The rules in force, as `"markdown"` or as a whole `"html"` page.

    The board and the numbers of cards are for `players`, or else for the most who can play.
    """
    if form not in ("markdown", "html"):
        raise UsageError(f"a rule book is 'markdown' or 'html', not {echoed(form)}")
    book = write(rules, players)
    return as_html(book, rules.language.code) if form == "html" else as_markdown(book)


def reference(rules: Rules, players: Players, topic: str) -> list[str]:
    """Lines to read in the midst of a game: the rules in short, or `all`, or those about a word."""
    book = write(rules, players, repeat=topic.casefold() not in ("", "all"))
    # Of the appendix, only one rule's steps fit a screen, and only a reader of English wants them.
    steps = [
        s for s in _sections(book) if s.anchor.startswith("steps-") and rules.language.code == "en"
    ]
    book = evolve(book, blocks=book.blocks[:-1])
    if not topic:
        return [*_in_short(book), "", "`rules NAME` gives one in full, and `rules all` the book."]
    if topic.casefold() == "all":
        return [line for block in book.blocks for line in as_lines(block)]
    named = [(s.title.casefold(), s) for s in _sections(book)]
    wanted = words(topic).casefold()
    exact = [s for name, s in named if wanted in (name, words(s.anchor.partition("-")[2]))]
    found = exact or [s for name, s in named if wanted in name]
    lines = (line for block in book.blocks for line in as_lines(block))
    if not found and (mentions := [line for line in lines if wanted in line.casefold()]):
        return mentions
    if not found:
        hint = did_you_mean(wanted, dict(named)) or "`rules all` gives the whole book."
        raise UsageError(f"No rule is called `{shortened(topic)}`: {hint}")
    found += [evolve(s, title="Step by step") for s in steps if s.title == found[-1].title]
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
            for block in part.blocks:
                if isinstance(block, Section):
                    yield f"  {block.title}: {first_line(block.blocks[0])}"
                else:
                    yield from (f"  {line}" for line in as_lines(block))
