"""The store on a laptop. Several processes may share it."""

import shutil
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from hearthside.base.lasting import Deletion, is_lasting, kind_name
from hearthside.base.store import (
    FLEETING,
    LAST_LETTER,
    Conflict,
    Due,
    Key,
    Lane,
    Row,
    StoreUnavailable,
    Write,
    check_limits,
)

DATABASE = "hearthside.db"
FLEETING_DATABASE = "fleeting.db"
# A small write can fit in the log's spare room on a disk that has none for the next alert.
MIN_FREE_BYTES = 5_000_000
# A second copy of each lasting record, from which a restore learns what was decided after its backup.
DECISIONS = "decisions.sqlite"
_FILES = ("main", "fleeting", "decisions")

# Writers wait while a log is emptied, so a long reader is not waited for. The next sweep tries again.
_SCRUB_WAIT_MS = 100

_SCHEMA = """
CREATE TABLE IF NOT EXISTS {db}.rows (
    partition TEXT, sort TEXT, version INTEGER NOT NULL, body TEXT NOT NULL,
    due REAL, lane TEXT NOT NULL, expires REAL, PRIMARY KEY (partition, sort)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS {db}.by_due ON rows (lane, due) WHERE due IS NOT NULL;
CREATE INDEX IF NOT EXISTS {db}.by_expiry ON rows (expires) WHERE expires IS NOT NULL;
"""


def _table(sort: str) -> str:
    return "fleeting.rows" if sort.startswith(FLEETING) else "main.rows"


def _row(values: tuple[Any, ...]) -> Row:
    partition, sort, version, body, due, lane, expires = values
    return Row(Key(partition, sort), version, body, due, lane, expires)


def _removes_words(write: Write) -> bool:
    return write.key.sort.startswith(FLEETING) and write.action != "check" and write.expected is not None


def _keep_private(file: Path) -> None:
    """The folder may be anyone's to read. SQLite gives a new log the mode of its database."""
    if not file.exists():
        file.touch(mode=0o600)
    for suffix in ("", "-wal", "-shm", "-journal"):
        # Another user's file, or a disk with no modes, cannot be changed.
        with suppress(FileNotFoundError, PermissionError):
            file.with_name(file.name + suffix).chmod(0o600)


class SavedRows:
    """A file of rows, only to be read. Raises ValueError if it is damaged or is something else."""

    def __init__(self, file: Path) -> None:
        self._db = sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)
        try:
            self._db.execute("SELECT partition, sort, version, body, due, lane, expires FROM rows LIMIT 1")
            whole = self._db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        except sqlite3.DatabaseError:
            whole = False
        if not whole:
            self.close()
            raise ValueError("not a backup")

    def partitions(self) -> set[str]:
        return {name for (name,) in self._db.execute("SELECT DISTINCT partition FROM rows").fetchall()}

    def rows_of(self, partition: str) -> list[Row]:
        return [_row(each) for each in self._db.execute("SELECT * FROM rows WHERE partition=?", (partition,))]

    def close(self) -> None:
        self._db.close()


class SqliteStore:
    reads_at_once = True

    def __init__(self, folder: Path, *, wait_seconds: float = 2) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in (DATABASE, FLEETING_DATABASE, DECISIONS):
            _keep_private(folder / name)
        self._folder = folder
        self._wait_seconds = wait_seconds
        # The last one returned is the next one lent, as its cache is the warmest.
        self._idle: list[sqlite3.Connection] = []
        # SQLite's own wait for a busy file sleeps in coarse steps; threads of one process queue here.
        self._writing = threading.Lock()
        # Ordinary writers queue here first, so that an alert waits for only one of them.
        self._ordinary = threading.Lock()
        self._in_bulk = False
        with self._connection() as db:
            for name in _FILES:
                db.executescript(f"PRAGMA {name}.journal_mode=WAL;" + _SCHEMA.format(db=name))

    def get(self, keys: Sequence[Key]) -> dict[Key, Row]:
        with self._connection() as db:
            return {
                key: _row(values)
                for key in keys
                for values in db.execute(
                    f"SELECT * FROM {_table(key.sort)} WHERE partition=? AND sort=?", key
                )
            }

    def query(
        self, partition: str, prefix: str, *, limit: int | None = None, reverse: bool = False
    ) -> list[Row]:
        sql = (
            f"SELECT * FROM {_table(prefix)} WHERE partition=? AND sort>=? AND sort<? "
            f"ORDER BY sort {'DESC' if reverse else 'ASC'} LIMIT ?"
        )
        with self._connection() as db:
            return [
                _row(values)
                for values in db.execute(sql, (partition, prefix, prefix + LAST_LETTER, limit or -1))
            ]

    def commit(self, writes: Sequence[Write]) -> None:
        check_limits(writes)
        urgent = any(write.row and write.row.priority == "urgent" for write in writes)
        with self._holding([self._writing] if urgent else [self._ordinary, self._writing]):
            with self._transaction(durable=not self._in_bulk and any(w.vital for w in writes)) as db:
                for write in writes:
                    self._apply(db, write)
            if any(kind_name(write.key.sort) == Deletion.kind for write in writes):
                self._scrub(*_FILES)
            elif any(map(_removes_words, writes)):
                self._scrub("fleeting")

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """Wait for the disk once, at the end. A power cut before then undoes only the latest commits."""
        self._in_bulk = True
        try:
            yield
        finally:
            self._in_bulk = False
        self._touch(durable=True)

    def due(self, lane: Lane, until: float, limit: int) -> list[Due]:
        sql = "SELECT due, partition, sort FROM main.rows WHERE lane=? AND due<=? ORDER BY due LIMIT ?"
        with self._connection() as db:
            return [Due(at, Key(*key)) for at, *key in db.execute(sql, (lane, until, limit))]

    def purge(self, now: float) -> None:
        # A log cannot be emptied while it is being written to.
        with self._holding([self._writing]):
            with self._connection() as db:
                for table in ("fleeting.rows", "main.rows", "decisions.rows"):
                    db.execute(f"DELETE FROM {table} WHERE expires<=?", (now,))
            self._scrub(*_FILES)

    def check_writable(self) -> None:
        if shutil.disk_usage(self._folder).free < MIN_FREE_BYTES:
            raise StoreUnavailable("the disk is full")
        self._touch(durable=False)

    def back_up(self, file: Path) -> None:
        file.touch(mode=0o600, exist_ok=False)
        with self._connection() as db:
            db.execute("VACUUM main INTO ?", (str(file),))

    def _touch(self, *, durable: bool) -> None:
        """Write a page and change nothing."""
        with self._transaction(durable=durable) as db:
            db.execute("PRAGMA main.user_version=0")

    @contextmanager
    def _holding(self, locks: Sequence["threading.Lock"]) -> Iterator[None]:
        deadline = time.monotonic() + self._wait_seconds
        with ExitStack() as held:
            for lock in locks:
                if not lock.acquire(timeout=max(deadline - time.monotonic(), 0)):
                    raise StoreUnavailable("database is busy")
                held.callback(lock.release)
            yield

    @contextmanager
    def _transaction(self, *, durable: bool) -> Iterator[sqlite3.Connection]:
        with self._connection() as db, db:
            for name in ("main", "fleeting"):
                db.execute(f"PRAGMA {name}.synchronous={'FULL' if durable else 'NORMAL'}")
            db.execute("BEGIN IMMEDIATE")
            yield db

    def _scrub(self, *files: str) -> None:
        """Empty the write-ahead logs, which hold each earlier state of a page, deleted words and all."""
        with suppress(StoreUnavailable), self._connection() as db:
            db.execute(f"PRAGMA busy_timeout={_SCRUB_WAIT_MS}")
            try:
                for name in files:
                    db.execute(f"PRAGMA {name}.wal_checkpoint(TRUNCATE)").fetchall()
            finally:
                db.execute(f"PRAGMA busy_timeout={int(self._wait_seconds * 1000)}")

    @staticmethod
    def _apply(db: sqlite3.Connection, write: Write) -> None:
        table = _table(write.key.sort)
        found = db.execute(f"SELECT version FROM {table} WHERE partition=? AND sort=?", write.key).fetchone()
        if (found[0] if found else None) != write.expected:
            raise Conflict
        for each in (table, "decisions.rows") if write.vital and is_lasting(write.key.sort) else (table,):
            if write.row:
                db.execute(f"REPLACE INTO {each} VALUES (?,?,?,?,?,?,?)", (*write.key, *write.row[1:6]))
            elif write.action == "delete":
                db.execute(f"DELETE FROM {each} WHERE partition=? AND sort=?", write.key)

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(
            self._folder / DATABASE, timeout=self._wait_seconds, isolation_level=None, check_same_thread=False
        )
        db.execute("ATTACH ? AS fleeting", (str(self._folder / FLEETING_DATABASE),))
        db.execute("ATTACH ? AS decisions", (str(self._folder / DECISIONS),))
        db.executescript(
            "PRAGMA synchronous=FULL; PRAGMA decisions.synchronous=NORMAL; PRAGMA secure_delete=ON;"
        )
        return db

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = self._connect()
            try:
                yield db
            finally:
                self._idle.append(db)
        except sqlite3.DatabaseError as error:
            raise StoreUnavailable(str(error)) from error
