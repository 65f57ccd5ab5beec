"""What `suggest` needs: how to drive the search's module, and which slots a seat cannot know."""

from typing import Any

from hoyle.analysis.liveness import Liveness
from hoyle.analysis.secrecy import Secrecy
from hoyle.bots.search.compiled import FIELDS, SearchModule
from hoyle.bots.search.config import traits
from hoyle.core.program import Program


def search_json(program: Program, search: SearchModule) -> dict[str, Any]:
    """What `wrapper/search.js` and `wrapper/worlds.js` read. A set of slots is a bit set in hex."""
    facts, liveness = traits(program), Liveness(program)
    secrecy = Secrecy(program, liveness, implicit=True)
    viewers = [1 << seat for seat in range(len(program.seats))]
    return {
        "at": search.at,
        "formats": FIELDS,
        "options": search.options,
        "deterministic": facts.deterministic,
        "cooperative": facts.cooperative,
        "estimates": program.estimates is not None,
        "teams": None if program.dealt_teams else program.teams,
        "frames": program.frames,
        "turn": program.turn,
        "live": [hex(liveness.at_decision(n)) for n in range(len(program.decisions))],
        "hidden": [hex(secrecy.hidden_from(viewer)) for viewer in viewers],
        "secret_decisions": [sorted(secrecy.decisions_with_secrets(viewer)) for viewer in viewers],
    }
