"""Where the grammar and the bundled rule files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package. A checkout has them at its top.
_ROOT = _PACKAGE if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent.parent

GRAMMARS = _ROOT / "grammars"
RULESETS = _ROOT / "rulesets"
STARTERS = _ROOT / "starters"
