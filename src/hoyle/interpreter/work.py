"""Counts work, and finds the site that is to blame when there is too much of it."""

import time

from hoyle.core import faults
from hoyle.core.expressions import Site
from hoyle.errors import PlayFault, Problem
from hoyle.interpreter.memory import Layout, Memory, Value
from hoyle.limits import NO_LIMIT, Limits

_processor_time = getattr(time, "thread_time_ns", time.monotonic_ns)
_UNTIMED_WORK = 400
"""A search that takes no more than this is never held to `Limits.search_time`."""


class Meter:
    """Makes the closures that spend one program's work."""

    def __init__(self, layout: Layout, limits: Limits) -> None:
        self._layout = layout
        self._limits = limits
        self._sites: dict[Site, Site] = {}
        """One of each equal site, whose id stands for it in a memory."""

    def deadline(self) -> int:
        """When a search that begins now must end, or 0 if `Limits.search_time` is off."""
        longest = self._limits.search_time
        return 0 if longest == NO_LIMIT else _processor_time() + longest * 1_000_000

    def spending(self, site: Site, units: int) -> Value:
        """A closure for a `Spend`."""
        layout, limits = self._layout, self._limits
        work, leader, lead = layout.work, layout.leader, layout.lead
        watched, most = faults.watched_from(limits), limits.work
        own = id(self._sites.setdefault(site, site))

        def spend(m: Memory) -> int:
            m[work] = total = m[work] + units
            if total > watched:
                margin = m[lead] if total - units > watched else 0
                if m[leader] == own:
                    m[lead] = margin + units
                elif units > margin:
                    m[leader], m[lead] = own, units - margin
                else:
                    m[lead] = margin - units
                if total > most:
                    blamed = next(each for each in tuple(self._sites) if id(each) == m[leader])
                    raise PlayFault([faults.overworked(blamed, limits)])
            return 1

        def spend_in_time(m: Memory) -> int:
            if m[work] > _UNTIMED_WORK and 0 < m[layout.deadline] < _processor_time():
                message = "finding the legal moves takes too long"
                raise PlayFault([Problem(site.span, message, limits.advice("search_time"))])
            return spend(m)

        return spend if limits.search_time == NO_LIMIT else spend_in_time
