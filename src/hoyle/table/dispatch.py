"""Decides where each job runs, so that slow work holds up only work of its own kind."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from hoyle.table import jobs
from hoyle.table.limits import TableLimits
from hoyle.table.process_pool import ProcessPool
from hoyle.table.records import Record
from hoyle.table.refusal import Refusal
from hoyle.table.store import Store
from hoyle.wording.loader import Given

Result = TypeVar("Result")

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
        self._bots = {pasted: ProcessPool(limits) for pasted in (False, True)}
        self._store_thread = ThreadPoolExecutor(1)

    async def in_store(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Runs one of the store's methods."""
        try:
            return await asyncio.wrap_future(self._store_thread.submit(job, *arguments))
        except sqlite3.Error as error:
            _log.error("The database failed: %s", error)
            message = "The server cannot use its database. Nothing has changed."
            raise Refusal(503, "unavailable", message) from None

    async def in_session(
        self, record: Record, job: Callable[..., Result], *arguments: object
    ) -> Result:
        run = self._pasted_pool.run if record.pasted else asyncio.to_thread
        result: Result = await run(jobs.in_session, record, self.limits.rules, job, *arguments)
        return result

    async def think(
        self, record: Record, seat: str, bot: str, language: Given = "en"
    ) -> dict[str, Any]:
        seed = self.seed and f"{self.seed}/{record.version}/{seat}"
        return await self._bots[record.pasted].run(
            jobs.in_session, record, self.limits.rules, jobs.think, seat, bot, seed, language
        )

    async def close(self) -> None:
        pools = *self.rule_pools.values(), *self._bots.values(), self._pasted_pool
        await asyncio.gather(*(pool.close() for pool in pools))
        await self.in_store(self.store.close)
        self._store_thread.shutdown()
