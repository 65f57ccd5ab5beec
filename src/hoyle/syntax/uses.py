"""Which rules use which, by name alone: a call graph that errs towards too many edges."""

from collections.abc import Iterable, Iterator

from hoyle.syntax import rules
from hoyle.syntax.expressions import Expression, Field, Index, Name
from hoyle.syntax.rules import Rule, Ruleset
from hoyle.syntax.walk import mentions, nodes

Usable = rules.Action | rules.Procedure | rules.Definition | rules.Setting | rules.Variable
"""The rules that do nothing unless another names them."""


class Uses:
    """The rules of a ruleset, by the names that lead to them."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._usable: dict[str, list[Rule]] = {}
        for rule in ruleset.rules:
            if isinstance(rule, Usable):
                self._usable.setdefault(rule.name.text, []).append(rule)
        self._rows = {
            table.name.text: {row.name.text for row in table.rows}
            for table in ruleset.rules
            if isinstance(table, rules.Table) and table.role in ("cards", "places")
        }
        self.zones = {r.name.text for r in ruleset.rules if isinstance(r, rules.Zone)}
        self.pieces = {r.name.text for r in ruleset.rules if isinstance(r, rules.Piece)}

    def reached(self, names: Iterable[str]) -> list[Rule]:
        """The rules of these names, and those that they use at any remove."""
        pending = sorted(names)
        seen, found = set(pending), []
        for name in pending:
            for rule in self._usable.get(name, ()):
                found.append(rule)
                further = mentions(rule) - seen
                seen |= further
                pending += sorted(further)
        return found

    def nodes_under(self, root: object) -> Iterator[object]:
        """The nodes of some steps, and of the actions, procedures and definitions that they use."""
        used = (r for r in self.reached(mentions(root)) if not isinstance(r, rules.Variable))
        return nodes((root, *used))

    def may_overlap(self, one: Expression, other: Expression) -> bool:
        """False if both name a row or a table, and have no row in common."""
        ours, theirs = self._members(one), self._members(other)
        return not ours or not theirs or not ours.isdisjoint(theirs)

    def _members(self, node: Expression) -> set[str]:
        name = node.text if isinstance(node, Name) else ""
        is_row = any(name in rows for rows in self._rows.values())
        return {name} if is_row else self._rows.get(name, set())


def stored_in(target: Expression) -> str:
    """The name of a variable or zone as it is written: `a` in `a[me]` and in `mover.a`."""
    while isinstance(target, Index):
        target = target.target
    name = target.name if isinstance(target, Field) else target
    return name.text if isinstance(name, Name) else ""
