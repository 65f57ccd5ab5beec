"""Which rules use which, by name alone: a call graph that errs towards too many edges."""

from collections.abc import Iterable, Iterator

from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Binary, CanMove, Expression, Field, Index, Name
from hoyle.syntax.rules import Rule, Ruleset
from hoyle.syntax.walk import mentions, nodes

Usable = rules.Action | rules.Procedure | rules.Definition | rules.Setting | rules.Variable
"""The rules that do nothing unless another names them."""
_SetOff = rules.Trigger | rules.Effect | rules.Reaction | rules.Lasting


class Uses:
    """The rules of a ruleset, by the names that lead to them."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._usable: dict[str, list[Rule]] = {}
        for rule in ruleset.rules:
            if isinstance(rule, Usable):
                self._usable.setdefault(rule.name.text, []).append(rule)
        self._unnamed = [rule for rule in ruleset.rules if isinstance(rule, _SetOff)]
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

    def names_under(self, root: object) -> set[str]:
        """The names in a node, and in the rules that it uses."""
        return mentions((root, *self.reached(mentions(root))))

    def may_change(self, step: steps.Step, test: Expression | None) -> bool:
        """False if neither a step nor anything that it sets off can change the value of a test."""
        read = self.names_under(test)
        if any(isinstance(node, CanMove) for node in self.nodes_under(test)):
            read |= {*self._usable, *self.zones, *self.pieces}
        for rule in self._unnamed:
            if isinstance(rule, rules.Lasting) and any(c.name.text in read for c in rule.changes):
                read |= self.names_under(rule)
        done, idle = list(self.nodes_under(step)), self._unnamed
        for node in done:
            if self._changes(node, read):
                return True
            if woken := [rule for rule in idle if self._sets_off(node, rule)]:
                idle = [rule for rule in idle if rule not in woken]
                done += self.nodes_under(tuple(woken))
        return False

    def _changes(self, node: object, read: set[str]) -> bool:
        match node:
            case steps.Assign(target=target) | steps.RollDice(dice=target):
                return stored_in(target) in read
            case steps.Move(what=what, target=target) if stored_in(target) not in self.zones:
                moved = stored_in(what.left if isinstance(what, Binary) else what)
                others = () if moved in self.pieces else (*self.pieces, *self.zones)
                return not read.isdisjoint((moved, "piece", *others))
            case steps.Move() | steps.Deal() | steps.Shuffle() | steps.Flip():
                return not read.isdisjoint(self.zones)
            case steps.ChooseAction(like=like):
                return like is not None
        return isinstance(node, steps.DropsOut | steps.ComesBack | steps.TakeTurns | steps.Undo)

    def _sets_off(self, node: object, rule: _SetOff) -> bool:
        match rule, node:
            case rules.Trigger(cause=cause), steps.Move() | steps.Deal() | steps.Shuffle():
                zone = stored_in(node.target) if node.target else ""
                if isinstance(cause, rules.Enters):
                    return zone == cause.zone.text or zone not in self.zones
                return isinstance(cause, rules.Lands) and zone not in self.zones
            case rules.Reaction(procedure=answered), steps.Do(name) | steps.Named(name):
                return answered.text == name.text
            case (rules.Effect(), steps.DoEffect()) | (rules.Lasting(), steps.Do()):
                return True
        return False

    def may_overlap(self, one: Expression, other: Expression) -> bool:
        """False if both name a row or a table, and have no row in common."""
        ours, theirs = self._members(one), self._members(other)
        return not ours or not theirs or not ours.isdisjoint(theirs)

    def _members(self, node: Expression) -> set[str]:
        name = node.text if isinstance(node, Name) else ""
        is_row = any(name in rows for rows in self._rows.values())
        return {name} if is_row else self._rows.get(name, set())


def leaves_rule(block: steps.Block) -> bool:
    """Whether some step of a block is a `stop NAME`."""
    return any(isinstance(node, steps.Stop) and node.rule for node in nodes(block))


def stored_in(target: Expression) -> str:
    """The name of a variable or zone as it is written: `a` in `a[me]` and in `mover.a`."""
    while isinstance(target, Index):
        target = target.target
    name = target.name if isinstance(target, Field) else target
    return name.text if isinstance(name, Name) else ""
