"""Backs up the SQLite database and the index to a new folder.

The folder appears only once the copies are complete and checked.
"""

import hashlib
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from bot.settings import Settings
from bot.store.database import FILE, require_database
from inference.disk import is_disk_full, naming_full_disk
from inference.errors import QuandaryError


@dataclass(frozen=True)
class Backup:
    cases: int
    has_index: bool


def back_up(settings: Settings, folder: Path) -> Backup:
    """Copy the database and the index, even while the bot runs.

    The database is not migrated, so a new release can back up an old one's home before an upgrade.
    """
    if settings.database_url:
        raise QuandaryError("The database is PostgreSQL, and holds the index too. Run: pg_dump")
    require_database(settings)
    try:
        with (
            naming_full_disk(f"the backup in {folder}", "name a folder on another disk"),
            FileLock(settings.home / "backup.lock", mode=0o600),
        ):
            return _write(settings, folder)
    except OSError as error:
        raise QuandaryError(
            f"Nothing was saved: {error.filename or folder} cannot be used ({error.strerror}). "
            "Check the path and its permissions."
        ) from None


def _write(settings: Settings, folder: Path) -> Backup:
    if os.path.lexists(folder):
        raise QuandaryError(f"{folder} exists already. Name a new folder.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    home_id = hashlib.sha256(bytes(settings.home.resolve())).hexdigest()[:8]
    prefix = f".unfinished-backup-{home_id}-"
    for abandoned in folder.parent.glob(f"{prefix}*"):  # left by a killed backup; holds user text
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix=prefix, dir=folder.parent) as scratch:
        # Until both copies are checked, neither has the name that Quandary would open.
        database, index = Path(scratch, "database.part"), Path(scratch, "index.part")
        cases = _copy(settings.home / FILE, database, "cases", "Restore an earlier backup.")
        if has_index := settings.index_path.exists():
            fix = "Delete it, then run: quandary index build"
            _copy(settings.index_path, index, "rules", fix)
        draft = Path(scratch, "home")
        draft.mkdir(mode=0o700)
        if has_index:
            index.rename(draft / settings.index_path.name)
        database.rename(draft / FILE)
        _sync(draft)
        draft.rename(folder)
    _sync(folder.parent)
    return Backup(cases, has_index)


def _copy(source: Path, target: Path, table: str, fix: str) -> int:
    """Copy a SQLite file as of one moment, check the copy, and return the rows in its `table`."""
    target.touch(mode=0o600)
    address = f"{source.resolve().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as original:
            original.execute("VACUUM INTO ?", [target.resolve().as_uri()])
        with closing(sqlite3.connect(target)) as copy:
            if copy.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                raise sqlite3.DatabaseError("the copy failed its integrity check")
            rows: int = copy.execute(f"SELECT count(*) FROM {table}").fetchone()[0]  # noqa: S608
    except sqlite3.Error as error:
        if is_disk_full(error):
            raise
        raise QuandaryError(
            f"Nothing was saved, because {source} could not be copied ({error}). "
            f"Check its permissions, and try again. If it is damaged: {fix}"
        ) from None
    _sync(target)
    return rows


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
