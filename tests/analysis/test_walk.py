from hoyle.analysis.walk import children, map_children, nodes
from hoyle.core.decisions import Guard
from hoyle.core.expressions import Binary, Const, Load, Lookup, Op, Temp
from hoyle.core.statements import If, MoveAll, Store
from hoyle.core.visibility import Refusal, Sort

SUM = Binary(Op.ADD, Temp(0), Lookup((4, 5), Temp(1)))


def substitute(node, temp, value):
    return value if node == Temp(temp) else map_children(node, lambda c: substitute(c, temp, value))


def test_nodes_come_in_preorder_without_their_tables():
    assert list(nodes(SUM)) == [SUM, Temp(0), SUM.right, Temp(1)]


def test_statements_in_both_arms_are_children_and_a_missing_operand_is_not():
    store, empty = Store(Const(9), SUM), MoveAll(Const(7), None)
    assert children(If(Temp(2), (store,), (empty,))) == [Temp(2), store, empty]
    assert children(empty) == [Const(7)]


def test_a_rewrite_reaches_the_values_of_a_refusal():
    def guard(value):
        return Guard(Load(value), Refusal("rule", (0,), ((Sort.NUMBER, value),), None))

    assert substitute(guard(Temp(0)), 0, Const(3)) == guard(Const(3))


def test_a_rewrite_that_changes_nothing_gives_the_same_object():
    statement = If(SUM, (Store(Const(9), SUM),), ())
    assert map_children(statement, lambda child: child) is statement
    assert substitute(statement, 5, Const(3)) is statement
