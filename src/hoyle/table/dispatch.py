"""Decides where each job runs, so that slow work holds up only work of its own kind."""

import asyncio
import logging
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import product
from typing import Any, TypeVar

from attrs import evolve

from hoyle.table import jobs
from hoyle.table.limits import TableLimits
from hoyle.table.process_pool import ProcessPool
from hoyle.table.records import Record
from hoyle.table.refusal import Refusal
from hoyle.table.store import Store

Result = TypeVar("Result")
_Call = tuple[Callable[[], Any], Future[Any]]

_SHORT_QUEUE = 3
_TURNS_TO_A_JOB = 2_000
_log = logging.getLogger("hoyle.table")


class Dispatcher:
    """The threads and processes that all tables share."""

    def __init__(self, store: Store, limits: TableLimits, seed: int | None, pause: float) -> None:
        self.store = store
        self.limits = limits
        self.seed = None if seed is None else str(seed)
        self.pause = pause
        self.rule_pools = {pasted: ProcessPool(limits) for pasted in (False, True)}
        self._pasted_pool = ProcessPool(limits)
        lanes = product((False, True), range(limits.workers))
        self._bots = {lane: ProcessPool(evolve(limits, workers=1), niceness=7) for lane in lanes}
        self._store_thread = ThreadPoolExecutor(1)
        self._store_queue: deque[_Call] = deque()

    async def in_store(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Runs one of the store's methods. What it changes is on the disk when this returns."""
        done: Future[Result] = Future()
        self._store_queue.append((partial(job, *arguments), done))
        self._store_thread.submit(self._commit_queue)
        try:
            return await asyncio.wrap_future(done)
        except sqlite3.Error as error:
            _log.error("The database failed: %s", error)
            message = "The server cannot use its database. Nothing has changed."
            raise Refusal(503, "unavailable", message) from None

    async def in_session(
        self, record: Record, job: Callable[..., Result], *arguments: object
    ) -> Result:
        """Runs a quick job. The caller holds the table's lock."""
        run = self._pasted_pool.run if record.pasted else asyncio.to_thread
        result: Result = await run(jobs.in_session, record, self.limits.rules, job, *arguments)
        return result

    async def in_worker(
        self, record: Record, job: Callable[..., Result], *arguments: object
    ) -> Result:
        """Runs a slow job, while the table plays on. Bundled rules get time for a long record."""
        pool, limits = self.rule_pools[record.pasted], self.limits.rules
        size = 1 if record.pasted else 1 + len(record.turns) // _TURNS_TO_A_JOB
        return await pool.run(jobs.in_session, record, limits, job, *arguments, size=size)

    async def think(
        self, record: Record, seat: str, job: Callable[..., Result], *arguments: object
    ) -> Result:
        """Runs a bot's job, whose last arguments are a seed and the share of its usual effort.

        A table always has the same worker, so that only one holds what its bots have learnt. When
        many wait for that worker, each thinks less, and so they all still answer soon.
        """
        seed = self.seed and f"{self.seed}/{record.version}/{seat}"
        pool = self._bots[record.pasted, hash(record.id) % self.limits.workers]
        effort = min(1, _SHORT_QUEUE / (1 + pool.waiting)) ** 2
        return await pool.run(
            jobs.in_session, record, self.limits.rules, job, *arguments, seed, effort
        )

    def close(self) -> None:
        for pool in (*self.rule_pools.values(), *self._bots.values(), self._pasted_pool):
            pool.close()
        self._store_thread.shutdown()
        self.store.close()

    def _commit_queue(self) -> None:
        """Group commit: the calls that came during one wait for the disk share the next."""
        queued = [self._store_queue.popleft() for _ in range(len(self._store_queue))]
        if calls := [call for call in queued if call[1].set_running_or_notify_cancel()]:
            self._commit(calls)

    def _commit(self, calls: list[_Call]) -> None:
        try:
            with self.store.transaction():
                results = [job() for job, _ in calls]
        except Exception as error:
            if len(calls) == 1:
                calls[0][1].set_exception(error)
                return
            for call in calls:  # One that fails must not fail the others.
                self._commit([call])
        else:
            for (_, done), result in zip(calls, results, strict=True):
                done.set_result(result)
