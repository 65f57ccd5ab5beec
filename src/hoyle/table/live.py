"""A table in use: it serializes moves, streams updates to watchers, and runs its bots."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from math import inf
from typing import Any, TypeVar

from attrs import asdict, evolve

from hoyle import HoyleError
from hoyle.table import jobs
from hoyle.table.dispatch import Dispatcher
from hoyle.table.previews import previews
from hoyle.table.records import RECENT, Reader, Record
from hoyle.table.refusal import Refusal, refusal_for
from hoyle.wording.loader import Given
from hoyle.wording.page import page_texts

Result = TypeVar("Result")

_HEARTBEAT = 15
_SECONDS_UNTIL_AWAY = 30
_LONGEST_RETRY = 8
"""Seconds between a bot's tries, while the disk or the workers fail."""
_log = logging.getLogger("hoyle.table")


class Table:
    """The record changes only after the database has, so nobody hears of a move that is lost."""

    def __init__(self, dispatcher: Dispatcher, record: Record, questions: jobs.Questions) -> None:
        self.record = record
        self._dispatcher = dispatcher
        self._questions = questions
        self._asked_at = dict.fromkeys(questions, record.version)
        self._news: jobs.News = {}
        self._lock = asyncio.Lock()
        self._changed = asyncio.Event()
        self._watchers: Counter[Reader] = Counter()
        self._heard_at: dict[str | None, float] = {}
        self._thinking: asyncio.Task[None] | None = None
        self._trouble: tuple[str, Refusal] | None = None
        """The seat whose bot cannot move, and why."""
        self._closed = False

    @property
    def over(self) -> bool:
        return not self._questions

    def company(self) -> dict[str, Any]:
        """Who has each seat, and whether there is a next table."""
        players = [asdict(player) for player in self.record.players]
        return {"players": players, "again": self.record.next_id is not None}

    def away(self) -> list[str]:
        """The seats of the people who have not been following the game lately."""
        lately = time.monotonic() - _SECONDS_UNTIL_AWAY
        here = {reader.seat for reader in self._watchers}
        here |= {seat for seat, heard in self._heard_at.items() if heard > lately}
        return [each.seat for each in self.record.players if not each.bot and each.seat not in here]

    async def ask(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Runs a job that only reads the session."""
        async with self._lock:
            return await self._dispatcher.in_session(self.record, job, *arguments)

    async def state(self, reader: Reader, since: int | None) -> tuple[int, str]:
        """The version, and the state as JSON."""
        self._heard_at[reader.seat] = time.monotonic()
        async with self._lock:
            record, dispatcher = self.record, self._dispatcher
            stamp = self._stamp(record.version, self._trouble_in(reader.language))
            arguments = jobs.state, stamp, reader, since
            is_news = since is not None and record.since(since) is not None
            if is_news or record.whole or reader.recent is not None:
                return record.version, await dispatcher.in_session(record, *arguments)
            record = await dispatcher.in_store(dispatcher.store.read, record.id, inf)
        return record.version, await dispatcher.in_worker(record, *arguments)

    async def history(self, reader: Reader, before: int) -> dict[str, Any]:
        dispatcher = self._dispatcher
        record = await dispatcher.in_store(dispatcher.store.read, self.record.id, RECENT, before)
        if not record.turns:
            return {"events": [], "story": [], "earlier": None}
        pool = dispatcher.rule_pools[record.pasted]
        return await pool.run(jobs.history, record, dispatcher.limits.rules, reader)

    def has_room_for(self, seat: str | None) -> bool:
        watchers = sum(count for reader, count in self._watchers.items() if reader.seat == seat)
        return watchers < self._dispatcher.limits.watchers

    async def updates(self, reader: Reader) -> AsyncGenerator[str | None, None]:
        """The whole state as JSON, and then each change. `None` says that nothing has happened."""
        self._watchers[reader] += 1
        try:
            self.wake_bots()
            since = None
            while not self._closed:
                changed = self._changed
                if since == self.record.version - 1 and reader in self._news:
                    since, state = self.record.version, self._news[reader]
                else:
                    # If the watcher leaves, the lock must still be held until the job is done.
                    since, state = await asyncio.shield(self.state(reader, since))
                yield state
                del state  # It may hold the whole of a long game.
                while not changed.is_set():
                    try:
                        async with asyncio.timeout(_HEARTBEAT):
                            await changed.wait()
                    except TimeoutError:
                        yield None
        finally:
            self._watchers -= Counter([reader])
            self._heard_at[reader.seat] = time.monotonic()

    async def play(self, seat: str, version: int, text: str, language: Given = "en") -> int:
        """Plays a move that was chosen at a version, if the seat's question still stands.

        So seats that decide at once do not make each other's moves stale.
        """
        async with self._lock:
            if not self._asked_at.get(seat, self.record.version) <= version <= self.record.version:
                raise self._stale()
            return await self._play(seat, text, language)

    async def resign(self, seat: str, language: Given) -> int:
        async with self._lock:
            return await self._play(seat, None, language)

    async def take_back(self, seat: str, version: int, language: Given) -> int:
        async with self._lock:
            record, dispatcher = self.record, self._dispatcher
            if version != record.version:
                raise self._stale()
            turns, questions = await dispatcher.in_session(
                record, jobs.try_take_back, seat, language
            )
            record = await dispatcher.in_store(dispatcher.store.take_back, record, seat, turns)
            self._asked_at.clear()
            return self._settle(record, questions, {})

    async def seat(self, seat: str, bot: str | None) -> None:
        """Hands a person's seat to a bot, or back."""
        async with self._lock:
            players = (evolve(p, bot=bot) if p.seat == seat else p for p in self.record.players)
            await self._update(evolve(self.record, players=tuple(players)))

    async def lead_on_to(self, next_id: str) -> None:
        async with self._lock:
            await self._update(evolve(self.record, next_id=next_id))

    async def hint(self, seat: str, language: Given) -> dict[str, Any]:
        record = self.record
        move = await self._dispatcher.think(record, seat, jobs.hint, Reader(seat, language))
        return {"version": record.version, "move": move}

    async def previews(self, seat: str, language: Given) -> dict[str, Any]:
        record = self.record
        found = await self._dispatcher.in_worker(record, previews, seat, language)
        return {"version": record.version, **found}

    def wake_bots(self) -> None:
        if self._bot_due() and (self._thinking is None or self._thinking.done()):
            self._thinking = asyncio.create_task(self._play_bots())

    def close(self) -> None:
        """Ends every stream, and stops the bots."""
        self._closed = True
        self._announce()
        if self._thinking:
            self._thinking.cancel()

    def _stamp(self, version: int, trouble: str | None) -> Mapping[str, Any]:
        return {"version": version, "trouble": trouble, **self.company()}

    def _stale(self) -> Refusal:
        message = "The game has moved on since then, so nothing was played."
        return Refusal(409, "stale", message, {"version": self.record.version})

    async def _play(self, seat: str, text: str | None, language: Given) -> int:
        record, dispatcher = self.record, self._dispatcher
        stamp, mover = self._stamp(record.version + 1, None), Reader(seat, language)
        turn, questions, news = await dispatcher.in_session(
            record, jobs.play, stamp, mover, text, dispatcher.seed, tuple(self._watchers)
        )
        await dispatcher.in_store(dispatcher.store.add_turn, record.id, turn)
        self._asked_at.pop(seat, None)
        return self._settle(record.after(turn), questions, news)

    def _settle(self, record: Record, questions: jobs.Questions, news: jobs.News) -> int:
        standing = {
            s: at for s, at in self._asked_at.items() if self._questions[s] == questions.get(s)
        }
        self._asked_at = dict.fromkeys(questions, record.version) | standing
        self.record, self._questions, self._trouble = record, questions, None
        self._announce(news)
        self.wake_bots()
        return record.version

    async def _update(self, record: Record) -> None:
        await self._dispatcher.in_store(self._dispatcher.store.update, record)
        self.record, self._trouble = record, None
        self._announce()
        self.wake_bots()

    def _announce(self, news: jobs.News | None = None) -> None:
        self._news = news or {}
        self._changed.set()
        self._changed = asyncio.Event()

    def _bot_due(self) -> tuple[str, str] | None:
        """A seat whose bot is to move, and that bot. Bots alone play only if watched."""
        bots = {player.seat: player.bot for player in self.record.players if player.bot}
        unattended = len(bots) == len(self.record.players) and not self._watchers
        due = ((seat, bots[seat]) for seat in self._questions if seat in bots)
        return None if self._closed or unattended else next(due, None)

    async def _play_bots(self) -> None:
        retry = 0.25
        while due := self._bot_due():
            record, seat = self.record, due[0]
            # A choice of several cards is one move to the eye, so only its first card waits.
            pause = 0 if record.turns[-1].seat == seat else self._dispatcher.pause
            try:
                thinking = self._think(record, *due, self._questions[seat])
                move, _ = await asyncio.gather(thinking, asyncio.sleep(pause))
                if self._bot_due() == due:
                    await self.play(seat, record.version, move)
            except HoyleError as error:
                if self.record is record:
                    refusal = refusal_for(error)
                    self._report(seat, refusal)
                    if refusal.status != 503:
                        return
                    await asyncio.sleep(retry := min(2 * retry, _LONGEST_RETRY))

    async def _think(self, record: Record, seat: str, bot: str, moves: Sequence[str]) -> str:
        """A bot that runs out of time or fails plays at random, so that the game goes on."""
        dispatcher = self._dispatcher
        if len(moves) > 1 and bot != "random":
            try:
                return await dispatcher.think(record, seat, jobs.think, seat, bot)
            except Refusal as refusal:
                if refusal.body["error"] == "busy":
                    raise
        return jobs.rng(dispatcher.seed, record.version).choice(moves)

    def _report(self, seat: str, refusal: Refusal) -> None:
        if self._trouble is None or self._trouble[1].body != refusal.body:
            _log.warning("The bot for %s cannot move. %s", seat, refusal)
            self._trouble = seat, refusal
            self._announce()

    def _trouble_in(self, language: Given) -> str | None:
        if self._trouble is None:
            return None
        (seat, refusal), texts = self._trouble, page_texts(language)["texts"]
        cause = texts.get(refusal.body["error"], refusal)
        return f"{texts['stuck_bot'].replace('{seat}', seat)} {cause}"
