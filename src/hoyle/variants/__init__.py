"""Applies variants to a game's tree, by rule name, so that the checker sees one whole game.

A variant changes named rules without the game having foreseen it. Variants that do not mention
each other may be stacked only where their order cannot matter; anything else is a named conflict.
"""

from hoyle.variants.assembly import Assembly, assemble, reassemble, with_changes
from hoyle.variants.draft import Amendment
from hoyle.variants.loader import bundled, bundled_variants
from hoyle.variants.ordering import Overlay

__all__ = [
    "Amendment",
    "Assembly",
    "Overlay",
    "assemble",
    "bundled",
    "bundled_variants",
    "reassemble",
    "with_changes",
]
