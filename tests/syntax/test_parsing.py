"""What a text means as a tree."""

import attrs
import pytest

from hoyle.errors import RulesError
from hoyle.source import Source
from hoyle.syntax import parse
from hoyle.syntax.expressions import Binary, Name, Number, Unary
from hoyle.syntax.grammar import RESERVED, grammar
from hoyle.syntax.steps import Assign, ChooseCards, If, Require


def sketch(node):
    """A node on one line, with brackets that show how it was grouped."""
    match node:
        case Name(text):
            return text
        case Number(value):
            return str(value)
        case Binary(operator, left, right):
            return f"({sketch(left)} {operator} {sketch(right)})"
        case Unary(operator, operand):
            return f"({operator} {sketch(operand)})"
        case tuple():
            return f"[{' '.join(map(sketch, node))}]"
    if not attrs.has(type(node)):
        return str(node)
    fields = attrs.fields(type(node))
    given = [f for f in fields if f.default is attrs.NOTHING or getattr(node, f.name)]
    parts = [getattr(node, f.name) for f in given if f.name != "span"]
    return f"{type(node).__name__}({' '.join(sketch(part) for part in parts if part != '')})"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("1 + 2 * 3 - 4", "((1 + (2 * 3)) - 4)"),
        ("-a mod 3 / -2", "(((- a) mod 3) / -2)"),
        ("a or b and not c = d", "(a or (b and (not (c is d))))"),
        ("a is not b", "(not (a is b))"),
        ("a not in 1..n - 1", "(not (a in (1 .. (n - 1))))"),
        ("a has no b", "(not (a has b))"),
        ("a is not empty", "(not (empty a))"),
        ("a + b from c is empty", "(empty ((a + b) from c))"),
        ("p on f[1] is none", "((p on Index(f 1)) is none)"),
        ("a or no x in c: b or d", "(a or Quantifier(no x c (b or d)))"),
        ("if a then b else if c then d else e + 1", "Conditional(a b Conditional(c d (e + 1)))"),
        ("x in c where t", "Selection(x x c t)"),
        ("x in c where t sorted by -x", "Selection(x x c t sorted (- x))"),
        ("sum(x.n for x in c)", "Call(sum [Selection(Field(x n) x c None)])"),
        ("(a, 2)", "Listing([a 2])"),
        ("()", "Listing([])"),
        ("pawn.red.1", "Index(Field(pawn red) 1)"),
        ("7H is 'Big Boss'", "(7H is Big Boss)"),
        ("'if' is हिन्दी", "(if is हिन्दी)"),
    ],
)
def test_an_expression_is_grouped_as_the_reference_says(rules, text, tree):
    assert sketch(rules(f"define x = {text}")[0].value) == tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("subtract a + 1 from b", "Assign(- b (a + 1))"),
        ("move every a from b to c", "Move(True (a from b) c None)"),
        ("move a to b via c", "Move(False a b c)"),
        ("deal 1 from a to b as top", "Deal(1 a b top)"),
        ("next(me) goes next", "GoesNext(Call(next [me]))"),
        ("choose a, b otherwise c", "ChooseAction(Chooser(None False False) [a b] [c])"),
        ("v may choose secretly a", "ChooseAction(Chooser(v True True) [a] [])"),
        (
            "v chooses a: b, c: 1..2 where d",
            "ChooseValue(Chooser(v False False) [Parameter(a b) Parameter(c (1 .. 2))] d None)",
        ),
        ("take one turn each from a until b: stop", "TakeTurns(True a None b [Stop()])"),
        ("repeat n + 1 times: do f", "Repeat((n + 1) None [Do(f [])])"),
        ('say "A {b + 1}#" to c', "Say(Message([A  (b + 1) #]) c)"),
    ],
)
def test_a_step_has_its_parts_in_their_places(rules, text, tree):
    assert sketch(rules(f"flow: {text}")[0].body) == f"[{tree}]"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("3 cards from z", "[3 False None None None]"),
        ("cards from z", "[None False None None None]"),
        ("different people cards from z", "[None True people None None]"),
        ("n different people cards from z", "[n True people None None]"),
        ("1..4 people cards from z", "[(1 .. 4) False people None None]"),
        ("ship cards from z worth f(a) points", "[ship False None Call(f [a]) points]"),
    ],
)
def test_a_choice_of_cards_takes_any_of_its_parts(rules, text, parts):
    (step,) = rules(f"flow: choose x: {text}")[0].body
    assert isinstance(step, ChooseCards)
    assert sketch((step.amount, step.different, step.kind, step.total, step.column)) == parts


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("kind k: A, 9..10, w08..w09", "Table(kind k [] [{}])"),
        (
            "var v per seat, c: 0..3 or none = 1, seen by its team",
            "Variable(v [seat c] (0 .. 3) True 1 team)",
        ),
        ("var v per seat, seen by nobody", "Variable(v [seat] None False None nobody)"),
        ("zone z: refilled from y, seen by nobody", "Zone(z [] nobody y)"),
        ("lane l per seat: a - b[1] -> c", "Lane(l [seat] [a Index(b 1) c] [False True])"),
        ("piece p per seat, 1..4 on a at b", "Piece(p [seat (1 .. 4)] a b)"),
        ("when w: c in k enters z[o]: stop", "Trigger(w Enters(Pattern(c k) z [o]) [Stop()])"),
        ('win w for each p: t "One."\n    "Two."', "Ending(win w p t One. Two.)"),
        ("players 2..4, 6", "Players([2 3 4 6])"),
    ],
)
def test_a_rule_has_its_parts_in_their_places(rules, text, tree):
    rows = " ".join(f"Row({name} [])" for name in ("A", "9", "10", "w08", "w09"))
    assert sketch(rules(text)[0]) == tree.format(rows)


def test_the_arguments_of_an_example_stand_side_by_side(rules):
    (example,) = rules("example e:\n  players a, b\n  a cannot go p[1] -4 'x-y' because r")
    assert sketch(example.players) == "[a b]"
    assert sketch(example.lines) == "[Claim(a cannot [MoveText(go [Index(p 1) -4 x-y])] r)]"


def test_a_deeper_line_continues_the_one_above_unless_a_block_is_due(rules):
    (flow,) = rules('flow:\n  if a\n      and b:\n    require r: c\n      else "No."\n  else: stop')
    (branch,) = flow.body
    assert isinstance(branch, If)
    assert sketch(branch.condition) == "(a and b)"
    assert isinstance(branch.then[0], Require)
    assert branch.then[0].refusal.parts == ("No.",)
    assert sketch(branch.otherwise) == "[Stop()]"


def test_a_bracket_may_close_at_the_margin(rules):
    assert sketch(rules("define x = (\n    a,\n    b\n)")[0].value) == "Listing([a b])"


def test_a_file_may_be_indented_as_a_whole():
    assert len(parse(Source("t", '\n    game "T"\n    seats a\n    zone z\n')).rules) == 2


@pytest.mark.parametrize("word", sorted(grammar().keywords - RESERVED))
def test_any_keyword_that_is_not_reserved_can_be_a_name(rules, word):
    text = f"""
action {word}({word}: {word}):
    {word} = {word}.{word} + {word}({word}[{word}])
    choose {word}, {word}
"""
    (action,) = rules(text)
    assert action.name.text == word
    assert isinstance(action.body[0], Assign)
    assert sketch(action.body[1].actions) == f"[{word} {word}]"


@pytest.mark.parametrize("word", sorted(RESERVED))
def test_a_reserved_word_as_a_name_has_its_own_message(problems, word):
    (problem,) = problems(f"var {word}: seat")
    assert problem.message == f"`{word}` is a word of the language, so it cannot be a name"


def test_a_keyword_ends_at_a_word_boundary(rules, problems):
    assert problems("flow: move a tob")[0].hint == "did you mean `to b`?"
    assert sketch(rules("define x = nothing or island")[0].value) == "(nothing or island)"


def test_a_line_that_matches_no_level_is_refused_at_its_place(problems):
    (problem,) = problems("flow:\n    repeat:\n        stop\n      stop")
    assert (problem.line, problem.column) == (5, 7)


def test_a_value_in_a_message_has_its_own_place(rules):
    span = rules('flow: say "Hi {me}."')[0].body[0].message.parts[1].span
    assert (span.line, span.column, span.end_column) == (2, 16, 18)


def test_one_mistake_neither_hides_nor_causes_another(problems):
    found = problems("zone\nzone fine\nflow:\nstop\nmove a to b\ndefine x = = 1\nzone also_fine")
    assert [problem.line for problem in found] == [2, 4, 7]


def test_the_version_line_is_optional_and_a_later_version_is_all_that_is_reported():
    assert parse(Source("t", 'language 1\ngame "T"')).title == "T"
    with pytest.raises(RulesError) as caught:
        parse(Source("t", 'language 2\ngame "T"\n!!!'))
    assert [p.message for p in caught.value.problems] == [
        "this file is in version 2 of the language"
    ]


@pytest.mark.parametrize("text", ["", "\n\n", "# nothing\n"])
def test_an_empty_file_is_refused(text):
    with pytest.raises(RulesError, match="does not say what game it is"):
        parse(Source("t", text))
