"""A language server, so that an editor shows a rule file's mistakes and knows its names.

Mistakes come from the same checks as `hoyle check`, and scopes and types from `check.symbols`. The
rest must also work on a file that is half typed: `recovery` parses what it can, `symbol_index`
lists the names, `cursor` asks the grammar what may come next, and `candidates` joins these.
"""

from importlib.util import find_spec

from hoyle.errors import HoyleError

if not find_spec("pygls"):
    raise HoyleError("The language server needs pygls. Install it with: pip install pygls")

from hoyle.lsp.server import serve

__all__ = ["serve"]
