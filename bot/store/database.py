"""Opens and migrates the database, and hides the differences between SQLite and PostgreSQL."""

import sqlite3
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Self

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite

from bot.settings import Settings
from inference.errors import QuandaryError

PAGE_SIZE = 4096
_PATIENCE = "busy_timeout=30000"


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        try:
            database = cls(_engine(settings))
            database._migrate()
        except CommandError:
            raise QuandaryError(
                "A newer release of Quandary wrote this database. Upgrade Quandary."
            ) from None
        except (sa.exc.SQLAlchemyError, OSError) as error:
            setting = "QUANDARY_DATABASE_URL" if settings.database_url else "QUANDARY_HOME"
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise QuandaryError(f"Cannot open the database ({cause}). Check {setting}.") from None
        return database

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self.engine.connect()

    @contextmanager
    def writing(self, key: str) -> Iterator[sa.Connection]:
        """A transaction that waits for any other with the same key, in any process."""
        with self.engine.begin() as db:
            if db.dialect.name == "sqlite":
                db.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                db.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(key))))
            yield db

    def scrub(self) -> bool:
        """Empties SQLite's write-ahead log, which keeps old pages. A reader can prevent that."""
        if self.engine.dialect.name != "sqlite":
            return True
        with self.engine.connect() as db:
            db.exec_driver_sql("PRAGMA busy_timeout=1000")  # writers, and so acks, wait meanwhile
            try:
                return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                db.exec_driver_sql(f"PRAGMA {_PATIENCE}")

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with self.writing("migrations") as db:
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", "bot.store:migrations")
            command.upgrade(config, "head")


def upsert(db: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def _engine(settings: Settings) -> sa.Engine:
    if settings.database_url:
        url = sa.make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise QuandaryError("QUANDARY_DATABASE_URL must start with postgresql://")
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            max_overflow=25,
        )
    path = _private_file(settings.home)
    url = sa.URL.create("sqlite", database=str(path))
    engine = sa.create_engine(url, hide_parameters=True, max_overflow=25)
    sa.event.listen(engine, "connect", _prepare)
    # SQLite does not wait for another process that is switching a new file to its log.
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        engine.connect().close()
    return engine


def _private_file(home: Path) -> Path:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not home.stat().st_mode & stat.S_ISVTX:  # a folder like /tmp belongs to everyone
        home.chmod(0o700)
    path = home / "quandary.sqlite"
    if not path.exists():  # closing any handle on an open database drops SQLite's locks
        path.touch(mode=0o600)
    return path


def _prepare(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = "IMMEDIATE"  # DBOS shares this engine, and expects it
    for pragma in (
        _PATIENCE,
        f"page_size={PAGE_SIZE}",
        "journal_mode=WAL",
        "secure_delete=ON",
        "foreign_keys=ON",
    ):
        connection.execute(f"PRAGMA {pragma}")
