"""The registry of tables: creates them, and finds the table and seat for a token."""

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any
from weakref import WeakValueDictionary

from attrs import evolve

import hoyle
from hoyle.table import jobs
from hoyle.table.dispatch import Dispatcher
from hoyle.table.live import Table
from hoyle.table.records import Player, Record, RulesRequest
from hoyle.table.refusal import Refusal
from hoyle.wording.loader import Given

_TOKEN_BYTES = 18
_MOST_KEPT = 2_000


class Registry:
    """The tables that are in memory. Any other is loaded from the database when it is named."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self._games: dict[Given, list[dict[str, Any]]] = {}
        # A table stays while a stream, a bot or a recent token has it, so there is never a second.
        self._tables: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent: OrderedDict[str, tuple[Table, str | None]] = OrderedDict()
        self._loading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def games(self, language: Given) -> list[dict[str, Any]]:
        if language not in self._games:
            workers = self.dispatcher.rule_pools[False]
            self._games[language] = await workers.run(hoyle.catalogue, language)
        return self._games[language]

    async def outline(self, order: RulesRequest, language: Given) -> dict[str, Any]:
        dispatcher = self.dispatcher
        return await dispatcher.rule_pools[bool(order.text)].run(
            jobs.outline, order, dispatcher.limits.rules, language
        )

    async def rulebook(self, record: Record, language: Given) -> str:
        workers, limits = self.dispatcher.rule_pools[record.pasted], self.dispatcher.limits
        return await workers.run(jobs.rulebook, record.opening, limits.rules, language)

    async def open(self, order: RulesRequest, players: Sequence[Player]) -> dict[str, Any]:
        """Starts a game, and gives its tokens. Only their digests are kept."""
        dispatcher, pasted, seats = (
            self.dispatcher,
            bool(order.text),
            tuple(p.seat for p in players),
        )
        opening = await dispatcher.rule_pools[pasted].run(
            jobs.opening, order, seats, dispatcher.limits.rules
        )
        record = Record(_token(), opening, pasted, tuple(players), 0, ())
        set_up = await dispatcher.in_session(record, jobs.set_up, dispatcher.seed)
        tokens = {player.seat: _token() for player in players if not player.bot}
        most = dispatcher.limits.tables
        if not await dispatcher.in_store(
            dispatcher.store.add, evolve(record, turns=(set_up,)), tokens, most
        ):
            raise Refusal(503, "full", f"This server has {most:,} tables, which is its limit.")
        return {"seats": tokens, "watch": record.id}

    async def find(self, token: str) -> tuple[Table, str | None]:
        """A token's table, and its seat or `None` for a spectator."""
        if token not in self._recent:
            found = await self.dispatcher.in_store(self.dispatcher.store.find, token)
            if found is None:
                raise Refusal(404, "no_table", "This link leads to no table. Is it complete?")
            self._recent[token] = await self._table(found[0]), found[1]
            if len(self._recent) > _MOST_KEPT:
                self._recent.popitem(last=False)
        self._recent.move_to_end(token)
        return self._recent[token]

    def close(self) -> None:
        for table in list(self._tables.values()):
            table.close()

    async def _table(self, name: str) -> Table:
        async with self._loading.setdefault(name, asyncio.Lock()):
            if (table := self._tables.get(name)) is None:
                dispatcher = self.dispatcher
                record = await dispatcher.in_store(dispatcher.store.read, name)
                questions = await dispatcher.in_session(record, jobs.questions)
                table = self._tables[name] = Table(dispatcher, record, questions)
                table.wake_bots()
            return table


def _token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)
