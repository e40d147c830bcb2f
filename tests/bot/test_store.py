import random
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.conversation.case import Case, Place, Status, Turn, Via
from bot.settings import Settings
from bot.store import cases
from bot.store.database import Database
from bot.store.tables import metadata
from inference.errors import QuandaryError

sqlite_only = pytest.mark.parametrize("backend", ["sqlite"], indirect=True)


@pytest.fixture
def database(backend):
    with closing(Database.from_settings(Settings())) as opened:
        yield opened


def test_the_migrations_make_the_schema_that_the_code_expects(database):
    with database.reading() as db:
        assert compare_metadata(MigrationContext.configure(db), metadata) == []


def test_a_database_from_a_newer_release_is_refused(database):
    with database.writing("test") as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(QuandaryError, match="Upgrade Quandary"):
        Database.from_settings(Settings())


@sqlite_only
def test_no_copy_of_deleted_text_survives_in_a_busy_file(database, home):
    rng, place = random.Random(0), Place("T1", Via.DM)

    def save(db, number, turns):
        text = f"secret-{number}-" * rng.randint(1, 40) if turns else ""
        cases.save(db, Case(f"{number}", "U1", place, 0, text, turns=turns), 0)

    with database.writing("test") as db:
        for number in [*range(300), *rng.choices(range(300), k=600)]:
            save(db, number, (Turn(0, Status.TRIAGING),))
        for number in rng.sample(range(300), k=300):
            save(db, number, ())
    assert database.scrub()
    assert not any(b"secret" in path.read_bytes() for path in home.iterdir())


@sqlite_only
def test_a_scrub_that_a_reader_prevents_says_so(database, home):
    with closing(sqlite3.connect(home / "quandary.sqlite")) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM cases").fetchall()
        assert not database.scrub()
    assert database.scrub()
