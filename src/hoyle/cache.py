"""A cache that is as quick as a dictionary, and cannot grow without end."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Result = TypeVar("Result")


class Memo(dict[Key, Result]):
    """Works out what it lacks. Threads that race for one key only do the work twice."""

    __slots__ = ("_most", "_work_out")

    def __init__(self, work_out: Callable[[Key], Result], most: int = 20_000) -> None:
        self._work_out = work_out
        self._most = most

    def __missing__(self, key: Key) -> Result:
        if len(self) >= self._most:
            self.clear()
        self[key] = result = self._work_out(key)
        return result
