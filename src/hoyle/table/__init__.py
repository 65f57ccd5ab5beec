"""The web table: a server and a page that play any ruleset, through the library's public calls.

The server's own process keeps connections and the database, and plays the moves of bundled games.
Whatever may take long runs in worker processes that are killed when their time is up: pasted rules,
bots and rule books. A table is a `Record`, from which any of these processes can rebuild its game.
"""

from importlib.util import find_spec

from hoyle.errors import HoyleError

if not (find_spec("starlette") and find_spec("uvicorn")):
    raise HoyleError(
        "The web table needs starlette and uvicorn. Install them with: "
        "pip install starlette uvicorn"
    )

from hoyle.table.app import create_app
from hoyle.table.limits import TableLimits
from hoyle.table.server import serve

__all__ = ["TableLimits", "create_app", "serve"]
