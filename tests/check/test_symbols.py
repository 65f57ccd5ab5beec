import pytest

import hoyle
from hoyle.check import check, symbols
from hoyle.check.declarations.names import declare_names
from hoyle.check.environment import Environment
from hoyle.check.expressions import lower
from hoyle.check.seating import seats_of
from hoyle.syntax import parse
from hoyle.syntax.expressions import Name
from hoyle.variants import assemble


@pytest.mark.parametrize("game", hoyle.bundled())
def test_the_scope_pass_and_lowering_agree_on_which_names_are_local(game, monkeypatch):
    ruleset, lowered, value = assemble(game).ruleset, set(), lower.value

    lines = ruleset.span.source.text.split("\n")

    def is_written(name):
        """Lowering adds names of its own to each `choose`, reaction and `while`."""
        text = lines[name.span.line - 1][name.span.column - 1 : name.span.end_column - 1]
        return text.strip("'") == name.text and name.text not in ("me", "original")

    def watching(scope, node):
        if isinstance(node, Name) and is_written(node):
            lowered.add((node, node.text in scope.names))
        return value(scope, node)

    monkeypatch.setattr(lower, "value", watching)
    check(ruleset, seats_of(ruleset).seating(), {}, hoyle.Limits())
    found = {(use.name, bool(use.local)) for use in symbols.occurrences(ruleset.rules, {})}
    assert lowered and lowered <= found


def spelling_of(text):
    ruleset = parse(hoyle.Source("g.rules", f'game "G"\nseats a, b\n{text}'))
    env = Environment(ruleset, ("a", "b"), hoyle.Limits())
    declare_names(env, {})
    symbols.check_spelling(env)
    env.report.raise_problems()
    return [(warning.line, warning.message) for warning in env.report.warnings]


def test_a_misspelt_name_in_an_unused_rule_is_an_error():
    with pytest.raises(hoyle.RulesError, match="did you mean `total`"):
        spelling_of("define unused(total) = totl + 1")


def test_a_name_outside_its_block_in_an_unused_rule_is_a_warning():
    text = "procedure unused(n):\n    if n > 1: let m = n\n    let k = m"
    assert spelling_of(text) == [(5, "`m` is not known here")]
