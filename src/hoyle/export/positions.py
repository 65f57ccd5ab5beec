"""What the wrapper needs to store a state as a snapshot, and to mask its secrets for a preview."""

from typing import Any

from hoyle.core.visibility import SPECTATOR
from hoyle.export.metadata import possible
from hoyle.game import Setup
from hoyle.game.preview import in_prompt


def snapshot_json(setup: Setup) -> dict[str, Any]:
    """What `wrapper/snapshots.js` reads. The variables are grouped by all that they can hold."""
    groups: dict[range | tuple[int, ...], list[int]] = {}
    for variable in setup.program.variables:
        groups.setdefault(variable.values, []).append(variable.address)
    return {
        "layout": list(setup.layout_digest),
        "initial": setup.program.initial,
        "variables": [[possible(values), addresses] for values, addresses in groups.items()],
    }


def masks_json(setup: Setup) -> dict[str, Any]:
    """What `wrapper/previews.js` reads. The secrets are each seat's, and then a spectator's."""
    program = setup.program
    viewers = [*(1 << seat for seat in range(len(program.seats))), SPECTATOR]
    return {
        "secrets": [setup.previews.flow_secrets[eyes] for eyes in viewers],
        "in_prompt": [sorted(in_prompt(program, decision)) for decision in program.decisions],
    }
