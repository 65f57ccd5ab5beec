"""The list that closures work on: a game's state, then its work, then the temps."""

from collections.abc import Callable

from attrs import frozen

from hoyle.core.expressions import Site
from hoyle.errors import PlayFault, Problem

Memory = list[int]
Value = Callable[[Memory], int]
Test = Callable[[Memory], object]
"""Like a `Value`, but only the truth of its result counts."""


@frozen
class Layout:
    """Where things are in the memory of a program whose state has `size` slots."""

    size: int

    @property
    def work(self) -> int:
        return self.size

    @property
    def began(self) -> int:
        """When the clock was first read in the present search, or 0."""
        return self.size + 1

    def temp(self, index: int) -> int:
        return self.size + 2 + index


def fault(site: Site, message: str = "") -> PlayFault:
    """The error for play that goes wrong at a site."""
    return PlayFault([Problem(site.span, message or site.message)])
