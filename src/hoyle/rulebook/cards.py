"""What the cards say, with the cards that say the same told together."""

from collections.abc import Iterator, Sequence

from hoyle.core.program import Program
from hoyle.core.things import Thing
from hoyle.rulebook.document import Item
from hoyle.rulebook.phrases import capitalised
from hoyle.rulebook.sentences import Sentences
from hoyle.syntax.rules import Card, Rule

_MOST_NAMED = 12


def card_texts(program: Program, rules: Sequence[Rule], sentences: Sentences) -> Iterator[Item]:
    """A point for each text in each table, under the shortest name for the cards that bear it."""
    blocks = {rule.name.text: rule for rule in rules if isinstance(rule, Card)}
    for table, numbers in program.card_tables.items():
        present = (n for n in numbers if any(program.initial[z.address + n] for z in program.zones))
        cards = [program.things[number] for number in present]
        alike: dict[str, list[Thing]] = {}
        for card in cards:
            alike.setdefault(sentences.language.tell(card.text).text, []).append(card)
        alike.pop("", None)
        for text, group in alike.items():
            names = _names(table, cards, group, blocks)
            label = capitalised(sentences.listed([*map(sentences.name, names)], _MOST_NAMED))
            mark = sentences.mark(*(blocks[name] for name in names if name in blocks))
            yield Item((text,), mark=mark, label=label)


def _names(
    table: str, cards: Sequence[Thing], group: Sequence[Thing], blocks: dict[str, Card]
) -> list[str]:
    """The table, or the ranks or suits with blocks, if they are just these cards."""
    if len(group) > 1:
        if len(group) == len(cards):
            return [table]
        for column in group[0].columns:
            values = dict.fromkeys(card.columns.get(column) for card in group)
            sharing = sum(card.columns.get(column) in values for card in cards)
            if sharing == len(group) and all(value in blocks for value in values):
                return list(map(str, values))
    return [card.name for card in group]
