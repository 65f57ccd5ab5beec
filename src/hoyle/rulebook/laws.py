"""The laws in plain words."""

from collections.abc import Iterator

from hoyle.check.texts import message_texts
from hoyle.rulebook.document import Item
from hoyle.rulebook.instructions import EXACT_RULES
from hoyle.rulebook.phrases import NoPlainWords, Phrases, Scope, words
from hoyle.rulebook.sentences import Sentences
from hoyle.syntax import rules
from hoyle.syntax.walk import walk
from hoyle.wording.templates import placeholders


def law_items(ruleset: rules.Ruleset, phrases: Phrases, sentences: Sentences) -> Iterator[Item]:
    """A point for each law: its sentence, or else what it forbids and then its message."""
    for law in (rule for rule in ruleset.rules if isinstance(rule, rules.Law)):
        if said := sentences.of(law) or _translated_refusal(ruleset, law, sentences):
            yield Item((said,), mark=sentences.mark(law))
            continue
        scope: Scope = {}
        for node in walk(law.cause):
            if isinstance(node, rules.Pattern) and node.name:
                scope = phrases.given(scope, node.name, node.things)
            elif isinstance(node, rules.Enters):
                scope = {**scope, **{n.text: "that player" for n in node.indexes if n.text != "me"}}
        said = f" “{phrases.message(law.refusal, scope)}”" if law.refusal else ""
        try:
            yield Item((_forbidden(law, phrases, scope) + said,), mark=sentences.mark(law))
        except NoPlainWords:
            opening = f"{sentences.purpose(law.span)} The law “{words(law.name.text)}”: see "
            yield Item((opening.lstrip(), EXACT_RULES, f".{said}"), mark=sentences.mark(law))


def _translated_refusal(ruleset: rules.Ruleset, law: rules.Law, sentences: Sentences) -> str:
    """In another language, a message with no values in it is all that tells of a law."""
    if sentences.language.code == "en" or not law.refusal:
        return ""
    text = message_texts(ruleset)[law.refusal.span]
    return "" if placeholders(text.template) else sentences.language(text)


def _forbidden(law: rules.Law, phrases: Phrases, scope: Scope) -> str:
    def one_of(pattern: rules.Pattern) -> str:
        noun = phrases.noun_phrase(pattern.things, {})
        return f"one of {noun.text}" if noun.singular else noun.text

    test = phrases.test(law.condition, scope) if law.condition else ""
    match law.cause:
        case rules.Enters(cards, zone, indexes):
            whose = ("your" if indexes[0].text == "me" else "a player's") if indexes else "the"
            outcome = f"{one_of(cards)} to {whose} {phrases.called(zone.text).text}"
        case rules.Lands(pieces, places):
            outcome = f"{one_of(pieces)} to {one_of(places)}"
        case None:
            return f"You may make no move after which {test}."
    return f"You may make no move that brings {outcome}{f', if {test}' * bool(test)}."
