"""The stored tables, and the samples that error messages show."""

import pickle
import random
import re

import pytest

from hoyle.bundle import RULESETS
from hoyle.errors import RulesError
from hoyle.source import Source
from hoyle.syntax import grammar as module
from hoyle.syntax import parse
from hoyle.syntax.diagnostics import samples
from hoyle.syntax.grammar import fresh_parser, grammar, stored_parser


def test_the_stored_tables_are_those_of_the_grammar():
    stored = module._TABLES.read_text(encoding="utf-8").partition("\n")[0]
    checksum = module._fingerprint().partition(",")[0]
    assert stored.startswith(checksum), "run `python -m hoyle.syntax`"
    assert set(map(str, grammar().parser.rules)) == set(map(str, fresh_parser().rules))


def test_an_edit_to_the_grammar_sets_the_stored_tables_aside(tmp_path, monkeypatch):
    edited = tmp_path / "rules.lark"
    edited.write_text(module._GRAMMAR.read_text("utf-8").replace('"zone"', '"pile"'), "utf-8")
    monkeypatch.setattr(module, "_GRAMMAR", edited)
    assert stored_parser() is None
    assert "pile" in grammar.__wrapped__().keywords


def test_the_parser_is_never_unpickled(monkeypatch):
    monkeypatch.delattr(pickle, "load")
    monkeypatch.delattr(pickle, "loads")
    assert not grammar.__wrapped__().parser.options.cache


def _in_a_file(word, sample, opening):
    bodies = {"example": "then a", "board": "place a", "in": "remove a", "links": "from  to"}
    body = bodies.get(word, "stop")
    line = f"{sample}\n        {body}" if sample.endswith(":") else sample
    if word in ("game", "variant"):
        return line
    if word == "language":
        return f'{line}\ngame "T"'
    return f'variant "V" of g\n{opening}{line}'


@pytest.mark.parametrize(
    ("samples", "opening"),
    [
        (samples.RULES, ""),
        (samples.STEPS, "flow:\n  if a: stop\n  "),
        (samples.EDITS, "in flow:\n  "),
        (samples.EXAMPLE_LINES, "example e:\n  "),
    ],
)
def test_every_sample_that_an_error_shows_is_good_syntax(samples, opening):
    for word, sample in samples.items():
        assert sample.startswith(word)
        assert parse(Source("t", _in_a_file(word, sample, opening))).title


def test_every_word_that_starts_a_rule_has_a_sample():
    start = grammar().parser.parse_interactive("").parser_state.state_stack
    assert grammar().expected(start) == set(samples.RULES)


def test_a_mangled_rule_gets_a_tree_or_a_message_that_names_no_token():
    texts = [path.read_text("utf-8") for path in sorted(RULESETS.glob("**/*.rules"))]
    rules = [rule for text in texts for rule in re.split(r"\n(?=\w)", text)[1:] if len(rule) < 500]
    words = [*sorted(grammar().literals), *"\n\t\"'{}#@", "\n    ", "", "x", "1"]
    tokens = {*grammar().literals.values(), *grammar().patterns, "_NL", "_INDENT", "ROW", "$END"}
    chance, refused = random.Random(1), 0
    for _ in range(1500):
        parts = re.findall(r"\w+|\s+|.", chance.choice(rules))
        parts[chance.randrange(len(parts))] = chance.choice(words)
        try:
            parse(Source("t", 'variant "V" of g\n' + "".join(parts)))
        except RulesError as error:
            refused += 1
            for problem in error.problems:
                said = re.sub(r"`[^`]*`", "", f"{problem.message} {problem.hint}")
                assert tokens.isdisjoint(re.findall(r"[$\w]+", said)), str(problem)
    assert refused > 500
