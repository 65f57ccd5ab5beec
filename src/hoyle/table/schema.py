"""Opens the database file, and migrates one of an earlier version."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from hoyle import SaveError

_APPLICATION = 0x486F796C  # "Hoyl"
_MIGRATIONS = (
    f"""
    PRAGMA application_id = {_APPLICATION};
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        created TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        pasted INTEGER NOT NULL,
        players TEXT NOT NULL,
        opening TEXT NOT NULL
    );
    CREATE TABLE tokens (
        digest TEXT PRIMARY KEY,
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        seat TEXT NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE turns (
        table_id TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
        version INTEGER NOT NULL,
        seat TEXT,
        move TEXT,
        outcomes TEXT,
        PRIMARY KEY (table_id, version)
    ) WITHOUT ROWID;
    """,
    # Version 1 kept no times of moves, so its tables count as played at the upgrade.
    """
    ALTER TABLE tables ADD free_take_back INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tables ADD next_id TEXT;
    ALTER TABLE turns ADD snapshot TEXT;
    ALTER TABLE turns ADD played TEXT;
    CREATE INDEX tokens_by_table ON tokens (table_id);
    UPDATE turns SET played = CURRENT_TIMESTAMP
        WHERE (table_id, version) IN (SELECT table_id, max(version) FROM turns GROUP BY table_id);
    """,
)
VERSION = len(_MIGRATIONS)
_SECONDS_FOR_LOCK = 30
"""How long to wait for another process, such as a backup."""


@contextmanager
def opened(name: str, serving: bool) -> Iterator[sqlite3.Connection]:
    """A connection to a database of the present version. One process at a time may be `serving`."""
    with ExitStack() as stack:
        try:
            if not serving:
                os.stat(name)  # Only a server makes a new database.
            db = _connect(name)
            stack.callback(db.close)
            version = _version(db, name)
            if serving and name != ":memory:":
                stack.enter_context(_locked(f"{os.path.realpath(name)}-lock"))
            # With a rollback journal every commit is in the one file. This also folds in a `-wal`.
            db.execute("PRAGMA journal_mode = DELETE")
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA foreign_keys = ON")
            if steps := "".join(_MIGRATIONS[version:]):
                db.executescript(f"BEGIN; {steps} PRAGMA user_version = {VERSION}; COMMIT")
            db.execute(f"PRAGMA busy_timeout = {_SECONDS_FOR_LOCK * 1000}")
        except OSError as error:
            raise SaveError(f"cannot open the database {name}: {error.strerror}") from None
        except sqlite3.Error as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another server is using it" if busy else error
            raise SaveError(f"cannot open the database {name}: {cause}") from None
        yield db


def _connect(name: str) -> sqlite3.Connection:
    if name != ":memory:" and not os.path.exists(name):
        # It will hold every hand, so no other user may read it.
        os.close(os.open(name, os.O_CREAT | os.O_WRONLY, 0o600))
    return sqlite3.connect(name, timeout=2, check_same_thread=False, isolation_level=None)


def _version(db: sqlite3.Connection, name: str) -> int:
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        return 0
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise SaveError(f"{name} is not a database of Hoyle's tables")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if not 1 <= version <= VERSION:
        raise SaveError(f"{name} has version {version}, and this Hoyle reads up to {VERSION}")
    return version


@contextmanager
def _locked(name: str) -> Iterator[None]:
    """Holds an empty database, as a lock that works on every system and ends with its process."""
    lock = _connect(name)
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.Error:
        lock.close()
        raise
    try:
        yield
    finally:
        lock.close()
        with suppress(OSError):
            os.unlink(name)
