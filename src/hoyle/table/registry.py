"""The registry of tables: creates them, finds the table and seat for a token, and expires them."""

import asyncio
import base64
import hmac
import secrets
import time
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf
from typing import Any
from weakref import WeakValueDictionary

from attrs import evolve

import hoyle
from hoyle.table import jobs, lobby
from hoyle.table.dispatch import Dispatcher
from hoyle.table.live import Table
from hoyle.table.records import RECENT, Player, Record, RulesRequest
from hoyle.table.refusal import Refusal
from hoyle.table.session import StaleSnapshot
from hoyle.wording.loader import Given

_TOKEN_BYTES = 18
_MOST_KEPT = 2_000
_SECONDS_BETWEEN_SWEEPS = 2
_SECONDS_BETWEEN_EXPIRIES = 600


class Registry:
    """The tables that are in memory. Any other is loaded from the database when it is named."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher
        self._games: dict[Given, Sequence[Mapping[str, Any]]] = {}
        # A table stays while a stream, a bot or a recent token has it, so there is never a second.
        self._tables: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent: OrderedDict[str, tuple[Table, str | None]] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def games(self, language: Given) -> Sequence[Mapping[str, Any]]:
        if language not in self._games:
            workers = self.dispatcher.rule_pools[False]
            self._games[language] = await workers.run(hoyle.catalogue, language)
        return self._games[language]

    async def outline(
        self, order: RulesRequest, count: int | None, language: Given
    ) -> dict[str, Any]:
        dispatcher = self.dispatcher
        return await dispatcher.rule_pools[bool(order.text)].run(
            lobby.outline, order, count, dispatcher.limits.rules, language
        )

    async def rulebook(self, record: Record, language: Given) -> str:
        workers, limits = self.dispatcher.rule_pools[record.pasted], self.dispatcher.limits
        return await workers.run(lobby.rulebook, record.opening, limits.rules, language)

    async def open(
        self, order: RulesRequest, players: Sequence[Player], free_take_back: bool
    ) -> dict[str, Any]:
        """Starts a game, and gives its tokens. Only their digests are kept."""
        pasted, seats = bool(order.text), tuple(player.seat for player in players)
        opening = await self.dispatcher.rule_pools[pasted].run(
            lobby.opening, order, seats, self.dispatcher.limits.rules
        )
        record = Record(_token(), opening, pasted, tuple(players), 0, (), free_take_back)
        tokens = {player.seat: _token() for player in players if not player.bot}
        await self._add(record, tokens)
        return {"seats": tokens, "watch": record.id}

    async def again(self, token: str) -> dict[str, str]:
        """The holder's token at the next table, which the first player to ask has opened."""
        dispatcher, (table, seat) = self.dispatcher, await self.find(token)
        async with self._locks.setdefault(table.record.id, asyncio.Lock()):
            record, name = table.record, table.record.next_id
            if not table.over:
                raise Refusal(409, "not_over", "The game is not over yet.")
            deleted = await dispatcher.in_store(dispatcher.store.missing, [name])
            if name is None or deleted:
                if seat is None and not all(player.bot for player in record.players):
                    raise Refusal(403, "spectator", "Only a player can start the next game.")
                name = _token()
                await self._add(evolve(record, id=name, version=0, turns=(), next_id=None), {})
                await table.lead_on_to(name)
        if seat is None:
            return {"token": name, "watch": name}
        # Made from the old token, so that asking twice gives the same though neither is kept.
        derived = hmac.digest(token.encode(), name.encode(), "sha256")[:_TOKEN_BYTES]
        token = base64.urlsafe_b64encode(derived).decode()
        await dispatcher.in_store(dispatcher.store.add_token, name, seat, token)
        return {"token": token, "watch": name}

    async def find(self, token: str, cached: bool = False) -> tuple[Table, str | None]:
        """A token's table, and its seat or `None` for a spectator.

        The `cached` answer is quicker, but may be a table that has just been deleted.
        """
        if not (cached and token in self._recent):
            name, seat = await self.dispatcher.in_store(self.dispatcher.store.find, token)
            self._recent[token] = self._tables.get(name) or await self._table(name), seat
            if len(self._recent) > _MOST_KEPT:
                self._recent.popitem(last=False)
        self._recent.move_to_end(token)
        return self._recent[token]

    async def sweep(self) -> None:
        """For ever expires old tables, and closes those that any process has deleted."""
        dispatcher, due = self.dispatcher, -inf
        while True:
            with suppress(Refusal):
                if time.monotonic() > due:
                    due = time.monotonic() + _SECONDS_BETWEEN_EXPIRIES
                    await self._expire()
                self._drop(await dispatcher.in_store(dispatcher.store.missing, [*self._tables]))
            await asyncio.sleep(_SECONDS_BETWEEN_SWEEPS)

    def close_tables(self) -> None:
        for table in list(self._tables.values()):
            table.close()

    def _drop(self, names: Sequence[str]) -> None:
        if gone := {table for name in names if (table := self._tables.pop(name, None))}:
            self._recent = OrderedDict(x for x in self._recent.items() if x[1][0] not in gone)
        for table in gone:
            table.close()

    async def _expire(self) -> None:
        if (days := self.dispatcher.limits.keep_days) is not None:
            await self.dispatcher.in_store(self.dispatcher.store.expire, days)

    async def _add(self, record: Record, tokens: Mapping[str, str]) -> None:
        dispatcher, most = self.dispatcher, self.dispatcher.limits.tables
        record = record.after(await dispatcher.in_session(record, jobs.set_up, dispatcher.seed))
        if not await dispatcher.in_store(dispatcher.store.add, record, tokens, most):
            await self._expire()
            if not await dispatcher.in_store(dispatcher.store.add, record, tokens, most):
                advice = "Its host can delete some with `hoyle tables`."
                raise Refusal(
                    503, "full", f"This server has its limit of {most:,} tables. {advice}"
                )

    async def _table(self, name: str) -> Table:
        async with self._locks.setdefault(name, asyncio.Lock()):
            table = self._tables[name] = self._tables.get(name) or await self._load(name)
        table.wake_bots()
        return table

    async def _load(self, name: str) -> Table:
        """Makes the snapshots anew if they are missing, or are those of another Hoyle."""
        dispatcher, store = self.dispatcher, self.dispatcher.store
        record = await dispatcher.in_store(store.read, name)
        if len(record.turns) <= 2 * RECENT:
            with suppress(StaleSnapshot):
                return Table(
                    dispatcher, record, await dispatcher.in_session(record, jobs.questions)
                )
        record = await dispatcher.in_store(store.read, name, inf)
        snapshots = await dispatcher.in_session(record, jobs.snapshots)
        record = await dispatcher.in_store(store.set_snapshots, name, snapshots)
        return Table(dispatcher, record, await dispatcher.in_session(record, jobs.questions))


def _token() -> str:
    return secrets.token_urlsafe(_TOKEN_BYTES)
