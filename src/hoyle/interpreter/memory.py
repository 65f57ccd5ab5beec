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
    def leader(self) -> int:
        """The site that leads the vote on which has spent most."""
        return self.size + 1

    @property
    def lead(self) -> int:
        return self.size + 2

    @property
    def deadline(self) -> int:
        """The processor time at which the present search must end, or 0."""
        return self.size + 3

    def temp(self, index: int) -> int:
        return self.size + 4 + index


def fault(site: Site, message: str = "") -> PlayFault:
    """The error for play that goes wrong at a site."""
    return PlayFault([Problem(site.span, message or site.message, site.hint)])
