"""Reachability: the definitions and procedures that a rule uses, directly or through others."""

from collections.abc import Iterable

from hoyle.syntax import expressions as tree
from hoyle.syntax import rules, steps
from hoyle.syntax.walk import walk

Helper = rules.Definition | rules.Procedure


class Reach:
    """Follows the names in a rule to the definitions and procedures that they stand for."""

    def __init__(self, ruleset: rules.Ruleset) -> None:
        helpers = (rule for rule in ruleset.rules if isinstance(rule, Helper))
        self._helpers = {(type(rule), rule.name.text): rule for rule in helpers}

    def of(self, nodes: Iterable[object]) -> list[Helper]:
        """All that the nodes use, at any depth, the nearest first."""
        found: dict[object, Helper] = {}
        pending = list(nodes)
        for user in pending:
            for key in map(_used, walk(user)):
                if key in self._helpers and key not in found:
                    found[key] = self._helpers[key]
                    pending.append(found[key])
        return list(found.values())


def _used(node: object) -> tuple[type[Helper], str] | None:
    match node:
        case steps.Do(name):
            return rules.Procedure, name.text
        case tree.Name(text) | tree.Call(tree.Name(text)) | steps.ChooseCards(kind=tree.Name(text)):
            return rules.Definition, text
    return None
