"""Limits how deeply a rule is nested, because the later passes recurse over its tree.

The grammar nests each link of `a or b or c`, or of `else if`, within its neighbour. In a rule that
is too deep that way, each long chain becomes one node that lists its links. Any other rule keeps
the grammar's form, which the rule book and the merging of variants can take apart.
"""

from collections.abc import Iterator

from lark import Token, Tree

from hoyle.errors import Problem, RulesError
from hoyle.limits import Limits
from hoyle.source import Source, Span
from hoyle.syntax.lines import span_of

LINKS_TO_A_LEVEL = 50
"""A chain may be this many times as long as `Limits.nesting`."""
_SHORT = 4
_OPERATORS = {"or": ("or",), "and": ("and",), "+": ("+", "-"), "-": ("+", "-")}
_LEVELS = frozenset(
    ("block", "binary", "unary", "comparison", "emptiness", "quantifier", "conditional",
     "those_where", "those_ranked", "selection", "call", "brackets", "index", "field", "chain",
     "cases")
)  # fmt: skip


def limit_nesting(tree: Tree[Token], source: Source, limits: Limits) -> None:
    """Flattens the tree's chains if it needs that, and refuses it if it is still too deep."""
    if not any(_deeper_than(tree, min(limits.nesting, Limits().nesting))):
        return
    pending = [tree]
    while pending:
        node = pending.pop()
        if len(links := list(_links(node))) > LINKS_TO_A_LEVEL * limits.nesting:
            raise too_long(span_of(node.meta, source), limits)
        if len(links) > _SHORT:
            _flatten(node, links)
        pending += (child for child in node.children if isinstance(child, Tree))
    for node in _deeper_than(tree, limits.nesting):
        raise too_deep(span_of(node.meta, source), limits)


def _deeper_than(tree: Tree[Token], most: int) -> Iterator[Tree[Token]]:
    pending = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > most:
            yield node
        for child in node.children:
            if isinstance(child, Tree):
                deeper = child.data in _LEVELS or child.data == node.data == "branch"
                pending.append((child, depth + deeper))


def _links(first: Tree[Token]) -> Iterator[Tree[Token]]:
    """The links of the chain that a node begins, from the outermost in."""
    node: Tree[Token] | Token = first
    while isinstance(node, Tree) and node.data == first.data:
        if node.data in ("branch", "conditional"):
            yield node
            node = node.children[-1]
        elif node.data == "binary" and node.children[1] in _OPERATORS.get(
            str(first.children[1]), ()
        ):
            yield node
            node = node.children[0]
        else:
            return


def _flatten(node: Tree[Token], links: list[Tree[Token]]) -> None:
    innermost = links[-1].children
    if node.data == "binary":
        parts = [innermost[0], *(part for link in links[::-1] for part in link.children[1:])]
    elif node.data == "conditional":
        parts = [*(part for link in links for part in link.children[1:4:2]), innermost[-1]]
    else:
        arms = (Tree("branch", link.children[:2], link.meta) for link in links)
        parts = [innermost[-1], *arms]
    kinds = {"binary": "chain", "conditional": "cases", "branch": "branches"}
    node.set(kinds[node.data], parts)


def too_deep(span: Span, limits: Limits) -> RulesError:
    """The error for a rule that is nested beyond the limit."""
    message = f"this rule has more than {limits.nesting} levels of blocks, brackets and operators"
    hint = f"give a part of it a name of its own; {limits.advice('nesting')}"
    return RulesError([Problem(span, message, hint)])


def too_long(span: Span, limits: Limits) -> RulesError:
    """The error for a chain of more links than the limit on nesting allows."""
    message = f"this chain has more than {LINKS_TO_A_LEVEL * limits.nesting:,} links"
    return RulesError([Problem(span, message, limits.advice("nesting"))])
