"""Opens and migrates the database, and hides the differences between SQLite and PostgreSQL."""

import sqlite3
import stat
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Self

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.engine.interfaces import DBAPIConnection

from bot.settings import Settings
from inference.errors import QuandaryError

PAGE_SIZE = 4096
# SQLite leaves stray copies of a row's first page behind when it rebalances a table, even with
# secure_delete. This padding pushes all text into overflow pages, which never move and are
# zeroed on deletion.
PADDING = " " * PAGE_SIZE
FILE = "quandary.sqlite"
NEWER = "A newer release of Quandary wrote this database. Upgrade Quandary."
OUTAGES = (
    sa.exc.OperationalError,
    sa.exc.InterfaceError,
    sa.exc.InternalError,
    sa.exc.TimeoutError,
)
_PATIENCE = "busy_timeout=30000"
_POOL = {"pool_size": 10, "max_overflow": 15}


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.shared = engine.dialect.name != "sqlite"
        self._schema: str | None = None
        # SQLite makes a waiting writer sleep and retry, whereas a lock wakes it at once.
        self._turn = nullcontext() if self.shared else threading.Lock()

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        try:
            database = cls(_engine(settings))
            database._migrate()
        except CommandError:
            raise QuandaryError(NEWER) from None
        except (sa.exc.SQLAlchemyError, OSError) as error:
            setting = "QUANDARY_DATABASE_URL" if settings.database_url else "QUANDARY_HOME"
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise QuandaryError(f"Cannot open the database ({cause}). Check {setting}.") from None
        return database

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self.engine.connect()

    @contextmanager
    def writing(self, key: str) -> Iterator[sa.Connection]:
        """Open a transaction that waits for any other with the same key, in any process.

        With SQLite, it waits for every other writer, whatever the key.
        """
        with self._turn, self.engine.begin() as db:
            if self.shared:
                db.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(key))))
            else:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            yield db

    def scrub(self) -> bool:
        """Empty SQLite's write-ahead log, and return whether that succeeded.

        The log keeps old pages, and so deleted text. An active reader can prevent emptying it.
        """
        if self.shared:
            return True
        with self.engine.connect() as db:
            db.exec_driver_sql("PRAGMA busy_timeout=1000")  # short, since it delays writes and acks
            try:
                return not db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                db.exec_driver_sql(f"PRAGMA {_PATIENCE}")

    def outgrown(self) -> bool:
        """Return whether a newer release has migrated the database since it was opened."""
        with self.reading() as db:
            return _schema(db) != self._schema

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        with self.writing("migrations") as db:
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", "bot.store:migrations")
            command.upgrade(config, "head")
            self._schema = _schema(db)


def database_exists(settings: Settings) -> bool:
    """Return whether there is a database to open.

    A PostgreSQL URL always counts, since the server itself refuses a wrong database name.
    """
    try:
        return bool(settings.database_url or (settings.home / FILE).stat().st_size)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True  # opening it will name the cause


def require_database(settings: Settings) -> None:
    if not database_exists(settings):
        raise QuandaryError(describe_missing(settings))


def describe_missing(settings: Settings) -> str:
    return (
        f"There is no database in {settings.home}. "
        "If you expected one, check QUANDARY_HOME and QUANDARY_DATABASE_URL."
    )


def upsert(db: sa.Connection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """Return an INSERT for the connection's dialect, which supports ON CONFLICT clauses."""
    return sqlite.insert(table) if db.dialect.name == "sqlite" else postgresql.insert(table)


def _schema(db: sa.Connection) -> str | None:
    return db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _engine(settings: Settings) -> sa.Engine:
    if settings.database_url:
        url = sa.make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() not in ("postgres", "postgresql"):
            raise QuandaryError("QUANDARY_DATABASE_URL must start with postgresql://")
        patience = {"connect_timeout": "5", "tcp_user_timeout": "20000", "keepalives_idle": "20"}
        url = url.set(drivername="postgresql+psycopg", query=patience | dict(url.query))
        engine = sa.create_engine(url, hide_parameters=True, pool_pre_ping=True, **_POOL)
        sa.event.listen(engine, "connect", _limit_locks)
        return engine
    path = _private_file(settings.home)
    url = sa.URL.create("sqlite", database=str(path))
    engine = sa.create_engine(url, hide_parameters=True, **_POOL)
    sa.event.listen(engine, "connect", _prepare)
    # SQLite does not wait for another process that is switching a new file to WAL mode.
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        engine.connect().close()
    return engine


def _private_file(home: Path) -> Path:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not home.stat().st_mode & stat.S_ISVTX:  # a folder like /tmp belongs to everyone
        home.chmod(0o700)
    path = home / FILE
    if not path.exists():  # closing any handle on an open database drops SQLite's locks
        path.touch(mode=0o600)
    return path


def _limit_locks(connection: DBAPIConnection, _record: object) -> None:
    """Make PostgreSQL end a session that is idle in a transaction for 20 seconds.

    A replica that dies during a transaction would otherwise keep its locks for hours.
    """
    connection.cursor().execute("SET idle_in_transaction_session_timeout = '20s'")
    connection.commit()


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
