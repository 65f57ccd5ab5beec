"""A table in use: it serializes moves, streams updates to watchers, and runs its bots."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from typing import Any, TypeVar

from attrs import evolve

from hoyle import HoyleError, bots
from hoyle.table import jobs
from hoyle.table.dispatch import Dispatcher
from hoyle.table.records import Reader, Record, Turn
from hoyle.table.refusal import Refusal, refusal_for
from hoyle.wording.loader import Given

Result = TypeVar("Result")

_HEARTBEAT = 15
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
        self._bots = {player.seat: player.bot for player in record.players if player.bot}
        self._thinking: asyncio.Task[None] | None = None
        self._trouble: str | None = None
        self._closed = False

    async def ask(self, job: Callable[..., Result], *arguments: object) -> Result:
        """Runs a job that only reads the session."""
        async with self._lock:
            return await self._dispatcher.in_session(self.record, job, *arguments)

    async def state(self, reader: Reader, since: int | None) -> dict[str, Any]:
        async with self._lock:
            record = self.record
            taken_back = record.turns[-1].version != record.version
            if since != record.version and (taken_back or (since or 0) > record.version):
                since = None
            state = await self._dispatcher.in_session(record, jobs.state, reader, since)
            return self._stamped(state)

    def has_room_for(self, seat: str | None) -> bool:
        watchers = sum(count for reader, count in self._watchers.items() if reader.seat == seat)
        return watchers < self._dispatcher.limits.watchers

    async def updates(self, reader: Reader) -> AsyncGenerator[dict[str, Any] | None, None]:
        """The whole state, and then each change. `None` says that nothing has happened."""
        self._watchers[reader] += 1
        try:
            self.wake_bots()
            since = None
            while not self._closed:
                changed = self._changed
                if since == self.record.version - 1 and reader in self._news:
                    state = self._stamped(self._news[reader])
                else:
                    # If the watcher leaves, the lock must still be held until the job is done.
                    state = await asyncio.shield(self.state(reader, since))
                since = state["version"]
                yield state
                while not changed.is_set():
                    try:
                        async with asyncio.timeout(_HEARTBEAT):
                            await changed.wait()
                    except TimeoutError:
                        yield None
        finally:
            self._watchers[reader] -= 1

    async def play(self, seat: str, version: int, text: str, language: Given = "en") -> int:
        """Plays a move that was chosen at a version, if the seat's question still stands.

        So seats that decide at once do not make each other's moves stale.
        """
        async with self._lock:
            record, dispatcher = self.record, self._dispatcher
            if not self._asked_at.get(seat, record.version) <= version <= record.version:
                raise self._stale()
            mover, watchers = Reader(seat, language), tuple(+self._watchers)
            turn, questions, news = await dispatcher.in_session(
                record, jobs.play, record.version + 1, mover, text, dispatcher.seed, watchers
            )
            await dispatcher.in_store(dispatcher.store.add_turn, record.id, turn)
            self._settle(seat, (*record.turns, turn), questions, news)
            return self.record.version

    async def take_back(self, seat: str, version: int, language: Given) -> int:
        async with self._lock:
            record, dispatcher = self.record, self._dispatcher
            if version != record.version:
                raise self._stale()
            questions = await dispatcher.in_session(record, jobs.try_take_back, seat, language)
            await dispatcher.in_store(dispatcher.store.add_take_back, record.id, version + 1, seat)
            self._settle(seat, record.turns[:-1], questions, {})
            return self.record.version

    async def hint(self, seat: str, language: Given) -> dict[str, Any]:
        record = self.record
        move = await self._dispatcher.think(record, seat, bots.DEFAULT, language)
        return {"version": record.version, "move": move}

    async def previews(self, seat: str) -> dict[str, Any]:
        record, dispatcher = self.record, self._dispatcher
        pool = dispatcher.rule_pools[record.pasted]
        found = await pool.run(
            jobs.in_session, record, dispatcher.limits.rules, jobs.previews, seat
        )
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

    def _stamped(self, state: dict[str, Any]) -> dict[str, Any]:
        return {"version": self.record.version, "trouble": self._trouble, **state}

    def _stale(self) -> Refusal:
        message = "The game has moved on since then, so nothing was played."
        return Refusal(409, "stale", message, {"version": self.record.version})

    def _settle(
        self, mover: str, turns: tuple[Turn, ...], questions: jobs.Questions, news: jobs.News
    ) -> None:
        version = self.record.version + 1
        self._questions.pop(mover, None)
        self._asked_at = {
            seat: self._asked_at[seat] if self._questions.get(seat) == moves else version
            for seat, moves in questions.items()
        }
        self.record = evolve(self.record, version=version, turns=turns)
        self._questions, self._news, self._trouble = questions, news, None
        self._announce()
        self.wake_bots()

    def _announce(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _bot_due(self) -> str | None:
        unattended = len(self._bots) == len(self.record.players) and not self._watchers.total()
        due = (seat for seat in self._questions if seat in self._bots)
        return None if self._closed or unattended else next(due, None)

    async def _play_bots(self) -> None:
        while seat := self._bot_due():
            record = self.record
            # A choice of several cards is one move to the eye, so only its first card waits.
            pause = 0 if record.turns[-1].seat == seat else self._dispatcher.pause
            try:
                move, _ = await asyncio.gather(self._think(record, seat), asyncio.sleep(pause))
                await self.play(seat, record.version, move)
            except HoyleError as error:
                if self.record is record:
                    self._trouble = f"The bot for {seat} cannot move. {refusal_for(error)}"
                    _log.warning("%s", self._trouble)
                    self._announce()
                    return

    async def _think(self, record: Record, seat: str) -> str:
        """A bot that runs out of time plays at random, so that the game goes on."""
        with suppress(Refusal):
            return str((await self._dispatcher.think(record, seat, self._bots[seat]))["text"])
        return str((await self._dispatcher.think(record, seat, "random"))["text"])
