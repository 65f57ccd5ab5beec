"""What the database holds of tables, and how it is read and changed."""

import hashlib
import json
import os
import sqlite3
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import PurePath
from typing import Any

from attrs import asdict

from hoyle import SaveError
from hoyle.table.records import RECENT, Player, Record, Turn
from hoyle.table.refusal import no_table
from hoyle.table.schema import opened

_LATEST = "FROM turns WHERE table_id = tables.id ORDER BY version DESC LIMIT 1"


class Store:
    """Call it from one thread at a time, and within a `transaction`.

    Rows of `turns` are only ever added. One with no outcomes takes back the turn before it.
    Another process may delete a table at any time, and whatever needs it then raises `no_table`.
    """

    def __init__(self, path: str | os.PathLike[str], serving: bool = True) -> None:
        self._name = os.fspath(path)
        self._open = ExitStack()
        self._db = self._open.enter_context(opened(self._name, serving))
        weakref.finalize(self, self._open.close)  # An application may never come to be served.

    def close(self) -> None:
        self._open.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The changes are on the disk when the block ends, or else none of them is."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def add(self, record: Record, tokens: Mapping[str, str], most: int) -> bool:
        """Keeps a new table with each seat's token, unless there are `most` already."""
        if self._db.execute("SELECT count(*) FROM tables").fetchone()[0] >= most:
            return False
        self._db.execute(
            "INSERT INTO tables (id, pasted, players, opening, free_take_back)"
            " VALUES (?, ?, ?, ?, ?)",
            (record.id, record.pasted, _players(record), record.opening, record.free_take_back),
        )
        for seat, token in tokens.items():
            self.add_token(record.id, seat, token)
        self.add_turn(record.id, record.turns[0])
        return True

    def add_token(self, table: str, seat: str, token: str) -> None:
        self._change(
            "INSERT OR REPLACE INTO tokens SELECT ?, id, ? FROM tables WHERE id = ?",
            (_digest(token), seat, table),
        )

    def update(self, record: Record) -> None:
        """Keeps who has each seat, and the next table."""
        self._change(
            "UPDATE tables SET players = ?, next_id = ? WHERE id = ?",
            (_players(record), record.next_id, record.id),
        )

    def add_turn(self, table: str, turn: Turn) -> None:
        outcomes = json.dumps(turn.outcomes)
        self._add_row(table, turn.version, turn.seat, turn.move, outcomes, turn.snapshot)

    def take_back(self, record: Record, seat: str, turns: int) -> Record:
        """Takes back the latest turns, and gives the record that is left."""
        for version in range(record.version + 1, record.version + 1 + turns):
            self._add_row(record.id, version, seat, None, None, None)
        return self.read(record.id)

    def set_snapshots(self, table: str, snapshots: Mapping[int, str]) -> Record:
        """Replaces all of a table's snapshots, and gives the record that they make possible."""
        self._db.execute(
            "UPDATE turns SET snapshot = NULL WHERE table_id = ? AND snapshot NOT NULL", (table,)
        )
        self._db.executemany(
            "UPDATE turns SET snapshot = ? WHERE table_id = ? AND version = ?",
            [(snapshot, table, version) for version, snapshot in snapshots.items()],
        )
        return self.read(table)

    def find(self, token: str) -> tuple[str, str | None]:
        """The table that a token opens, with its seat, or `None` for a spectator."""
        found: tuple[str, str | None] | None = self._db.execute(
            "SELECT id, seat FROM tokens JOIN tables ON id = table_id WHERE digest = ?"
            " UNION ALL SELECT id, NULL FROM tables WHERE id = ?",
            (_digest(token), token),
        ).fetchone()
        if found is None:
            raise no_table()
        return found

    def missing(self, tables: Iterable[str]) -> list[str]:
        query = "SELECT 1 FROM tables WHERE id = ?"
        return [table for table in tables if not self._db.execute(query, (table,)).fetchone()]

    def read(self, table: str, least: float = RECENT, before: int = 2**62) -> Record:
        """A table as it stood before a version, with at `least` so many turns if it has them."""
        query = "SELECT pasted, players, opening, free_take_back, next_id FROM tables WHERE id = ?"
        if (row := self._db.execute(query, (table,)).fetchone()) is None:
            raise no_table()
        pasted, players, opening, free, next_id = row
        rows = self._db.execute(
            "SELECT version, seat, move, outcomes, snapshot FROM turns"
            " WHERE table_id = ? AND version < ? ORDER BY version DESC",
            (table, before),
        )
        turns: list[Turn] = []
        latest = taken_back = 0
        with closing(rows):
            for version, seat, move, outcomes, snapshot in rows:
                latest = max(latest, version)
                if outcomes is None:
                    taken_back += 1
                elif taken_back:
                    taken_back -= 1
                else:
                    turns.append(Turn(version, seat, move, tuple(json.loads(outcomes)), snapshot))
                    if snapshot and len(turns) > least:
                        break
        seated = tuple(Player(**player) for player in json.loads(players))
        return Record(
            table, opening, bool(pasted), seated, latest, (*turns[::-1],), bool(free), next_id
        )

    def listing(self) -> list[dict[str, Any]]:
        """Every table, the one that was played longest ago first, ready for JSON."""
        rows = self._db.execute(
            "SELECT id, json_extract(opening, '$.rules'), players, created,"
            f" (SELECT played {_LATEST}) AS played, (SELECT version {_LATEST})"
            " FROM tables ORDER BY played, rowid"
        )
        return [
            {
                "id": table,
                "rules": [PurePath(file["name"]).stem for file in json.loads(files)],
                "players": json.loads(players),
                "created": created,
                "played": played,
                "version": version,
            }
            for table, files, players, created, played, version in rows
        ]

    def delete(self, table: str) -> None:
        self._change("DELETE FROM tables WHERE id = ?", (table,))

    def expire(self, days: float) -> int:
        """Deletes the tables that have had no move for so long, and says how many."""
        return self._db.execute(
            f"DELETE FROM tables WHERE julianday('now') - julianday((SELECT played {_LATEST})) > ?",
            (days,),
        ).rowcount

    def back_up(self, path: str | os.PathLike[str]) -> None:
        """Writes a copy, outside any `transaction`. If that fails, an earlier one is untouched."""
        target = os.path.realpath(path)
        if os.path.exists(target) and (
            not os.path.isfile(target) or os.path.samefile(target, self._name)
        ):
            raise SaveError(f"cannot write {os.fspath(path)}: give the name of another file")
        try:
            with ExitStack() as stack:
                handle, draft = tempfile.mkstemp(".tmp", ".hoyle-", os.path.dirname(target))
                os.close(handle)
                stack.callback(_discard, draft)
                with closing(sqlite3.connect(draft)) as copy:
                    self._db.backup(copy)
                os.replace(draft, target)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", error)
            raise SaveError(f"cannot write {os.fspath(path)}: {cause}") from None

    def _add_row(self, table: str, *row: int | str | None) -> None:
        self._change(
            "INSERT INTO turns SELECT id, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP"
            " FROM tables WHERE id = ?",
            (*row, table),
        )

    def _change(self, statement: str, values: tuple[object, ...]) -> None:
        if not self._db.execute(statement, values).rowcount:
            raise no_table()


def _discard(name: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(name)


def _players(record: Record) -> str:
    return json.dumps([asdict(player) for player in record.players])


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
