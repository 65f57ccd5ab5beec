"""Names and lists, as a person at the terminal reads them."""

from collections import Counter
from collections.abc import Iterable

from hoyle.drawing import Legend


def in_words(name: str, legend: Legend) -> str:
    """A zone or a variable: `anna's spare cards`, or `spare cards (3)` if no seat owns it."""
    return legend.words(name) if legend.names[name]["owner"] else without_owner(name, legend)


def without_owner(name: str, legend: Legend) -> str:
    base, index = base_and_index(name, legend)
    return f"{base} ({index})" if index else base


def base_and_index(name: str, legend: Legend) -> tuple[str, str]:
    """A name's base in words, and its indexes other than its owner."""
    parts = legend.names[name]
    indexes = (text for index in parts["indexes"] for text in legend.flattened(index))
    return parts["base"].replace("_", " "), " ".join(indexes)


def tallied(names: Iterable[str]) -> str:
    """Each name once, with how many there are of it."""
    counts = Counter(names)
    return ", ".join(name if n == 1 else f"{name} x{n}" for name, n in counts.items())
