"""A language server, so that an editor shows a rule file's mistakes and knows its names.

Mistakes come from the same checks as `hoyle check`. The rest must also work on a file that is half
typed: `symbol_index` lists the names that a file can use, `cursor` asks the grammar what may come
next, and `candidates` puts the two together.
"""

from importlib.util import find_spec

from hoyle.errors import HoyleError

if not find_spec("pygls"):
    raise HoyleError("The language server needs pygls. Install it with: pip install pygls")

from hoyle.lsp.server import serve

__all__ = ["serve"]
