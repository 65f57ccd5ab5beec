"""The library for other languages: JSON-RPC 2.0, one message a line.

`rpc` reads and answers messages as the specification says, `parameters` checks what a call gives,
and `methods` hands it on to the public API. `schema.json` describes it for clients.
"""

from hoyle.protocol.methods import METHODS, VERSION, schema
from hoyle.protocol.rpc import serve

__all__ = ["METHODS", "VERSION", "schema", "serve"]
