"""Lets chance decide an entry of a shuffled zone's list, when a step first needs the card."""

from hoyle.analysis.folding import add, binary, both, equal, nonzero, slot
from hoyle.check.flow.graph import Graph
from hoyle.check.piles import Pile
from hoyle.core.decisions import Chance
from hoyle.core.expressions import Const, Expression, Held, Load, Op, Site
from hoyle.core.statements import AwaitChance, If, MoveAll, Statement, Store, While
from hoyle.core.visibility import Sort


def counting_up(counter: int, limit: Expression, *body: Statement) -> tuple[Statement, ...]:
    """A loop with 1, 2 and so on up to the limit in a slot."""
    step = Store(Const(counter), add(slot(counter), 1))
    loop = While(binary(Op.LT, slot(counter), limit), (step, *body))
    return Store(Const(counter), Const(0)), loop


def decide(graph: Graph, pile: Pile, position: Expression) -> None:
    """If the entry is undecided, it becomes any copy that no other entry is, with equal odds.

    Position 0 stands for no entry. Looking ahead ends here either way, as at any deal.
    """
    env, span, cards = pile.env, pile.span, len(pile.env.copies)
    if env.pool is None:
        env.pool = env.allocate(cards + 1, span)
    pool, counter, outcome = env.pool, env.allocate(1, span), env.allocate(1, span)

    def draw() -> None:
        at = slot(counter)
        taken = add(pile.entry(at), pool)
        graph.emit(
            MoveAll(Const(pool), None),
            *counting_up(
                counter, Const(cards), Store(add(at, pool), Load(add(pile.zone.address, at)))
            ),
            Store(Const(pool), pile.size),
        )
        less = tuple(Store(count, add(Load(count), -1)) for count in (taken, Const(pool)))
        graph.emit(*counting_up(counter, pile.size, If(pile.entry(at), less, ())))
        onward, left = graph.block(), Held(Const(pool), 1, cards, copies=True)
        values, site = tuple(sorted(env.copies)), Site(span, "this deal")
        graph.chances.append(Chance("deal", left, Sort.THING, values, outcome, onward, site))
        graph.close(AwaitChance(len(graph.chances) - 1), onward)
        graph.store(pile.address(pile.order.cards, position), slot(outcome))

    graph.barrier(span)
    with graph.writing(None):
        graph.branch(both(nonzero(position), equal(pile.entry(position), 0)), draw)
