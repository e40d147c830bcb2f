"""Overload, more than one process, and upgrades."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from bot.jobs.queues import RESTARTS
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Notice
from bot.settings import Settings
from bot.slack import event_buffer
from bot.store import cases, review_queue, tables, waitlist
from bot.store.database import NEWER, Database
from bot.store.shared_index import SharedIndex
from tests.fakes import QUANDARY, FakeJudge

FIXTURES = sorted(Path(__file__).with_name("databases").glob("v*.sqlite"))
SERVE = """
import os, sys
from bot.cli import main
from tests.fakes import FakeModels
models = FakeModels()
if sys.argv[1] == "dying":
    models.adviser.answer = lambda *_: os._exit(9)
sys.exit(main(["serve", "--no-fetch"], lambda settings: models))
"""


@contextmanager
def replica(bot, kind="sound", **settings):
    for progress in (Notice.READING, Notice.WRITING):  # the harness must see each clearance made
        NoticeBuilder(Settings(), FakeJudge).say(progress)
    given = {
        f"QUANDARY_{k.upper()}": v
        for k, v in (bot.settings | settings).items()
        if isinstance(v, str)
    }
    with subprocess.Popen([sys.executable, "-c", SERVE, kind], env=os.environ | given) as process:
        try:
            yield process
        finally:
            process.kill()


def test_people_see_their_place_in_line_and_nobody_jumps_it(bot, slack, models):
    def waiting():
        with bot.server.case_service.database.reading() as db:
            return waitlist.length(db)

    models.adviser.pause_before, order = 0, []
    slack.click("alice", bot.ask(), "Approve")
    assert models.adviser.paused.wait(30)
    suggest = models.adviser.suggest
    models.adviser.suggest = lambda text, *rest: order.append(text) or suggest(text, *rest)
    slack.dm("bob", "bob 1")
    deadline = time.monotonic() + slack.patience
    while not waiting():  # an ack does not yet mean a place in line
        assert time.monotonic() < deadline
        time.sleep(0.02)
    for number in (2, 3):
        slack.dm("bob", f"bob {number}")
        slack.wait_for_message("bob", f"number {number} in line")
    slack.dm("mia", "mia")
    slack.wait_for_message("mia", "number 2 in line")
    slack.dm("max", "CRISIS")
    slack.wait_for_message("max", Notice.CRISIS)
    models.adviser.resume.set()
    assert "in line" not in bot.shown("bob") + bot.shown("mia")
    assert order == ["bob 1", "mia", "bob 2", "bob 3"]


def test_a_rush_is_stored_before_it_is_acked_and_everyone_gets_one_card(bot, slack):
    bot.start(role="receiver")
    crowd = [f"p{number}x" for number in range(12)]
    with ThreadPoolExecutor(len(crowd)) as pool:
        list(pool.map(lambda person: slack.redeliver(slack.dm(person, QUANDARY)), crowd))

    def batches():
        with bot.server.case_service.database.reading() as db:
            return len(db.execute(tables.inbox.select()).all())

    assert batches()
    bot.start(role="both")
    assert [bot.shown(person).count(Notice.CARD) for person in crowd] == [1] * len(crowd)
    assert not batches()


def test_a_message_does_not_overtake_one_that_came_in_a_rush(bot, slack):
    bot.start(role="receiver")
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda number: slack.dm(f"p{number}x", QUANDARY), range(12)))
    time.sleep(2 * event_buffer.LULL)
    slack.dm("alice", "The last question")
    with bot.server.case_service.database.reading() as db:
        assert any("The last question" in row.body for row in db.execute(tables.inbox.select()))
    bot.start(role="both")
    slack.wait_for_message("alice", Notice.CARD)


def test_a_receiver_and_a_worker_share_a_conversation(bot, slack):
    bot.answer("bob")
    bot.start(role="receiver")
    with replica(bot, role="worker"):
        slack.click("alice", bot.ask(), "Approve")
        slack.wait_for_message("alice", Notice.TURNS_ON)
        assert slack.sockets == 1
    bot.start(role="both")


def test_a_replica_that_never_returns_has_its_work_taken(bot, slack, monkeypatch):
    card = bot.ask()
    bot.start(role="receiver")
    with replica(bot, "dying", role="worker") as dying:
        slack.click("alice", card, "Approve")
        assert dying.wait(slack.patience) == 9
    monkeypatch.setattr("socket.gethostname", lambda: "another")
    monkeypatch.setattr("bot.jobs.replica.SILENCE", 2)
    monkeypatch.setattr("bot.runtime.server.PULSE_SECONDS", 0.2)
    bot.start(role="both")
    assert bot.shown("alice").count(Notice.TURNS_ON) == 1


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
def test_a_job_that_keeps_killing_its_worker_is_parked_and_the_asker_told(bot, slack):
    card = bot.ask()
    bot.start(role="receiver")
    slack.click("alice", card, "Approve")
    for _ in range(RESTARTS + 1):
        with replica(bot, "dying", role="worker") as dying:
            assert dying.wait(slack.patience) == 9
    bot.start(role="both")
    slack.click("alice", slack.wait_for_message("alice", Notice.OUTAGE), "Try again")
    assert bot.shown("alice").count(Notice.TURNS_ON) == 1


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_an_answer_outlasts_a_restart_of_the_database(bot, slack, models, postgres_server):
    models.adviser.pause_before = 1
    slack.click("alice", bot.ask(), "Approve")
    assert models.adviser.paused.wait(30)
    postgres_server.stop()
    models.adviser.resume.set()
    assert models.adviser.stopped.wait(30)
    postgres_server.start()
    assert bot.shown("alice").count(Notice.TURNS_ON) == 1


@pytest.mark.parametrize("backend", ["postgres"], indirect=True)
def test_a_new_index_reaches_a_running_replica(bot, slack, home, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.runtime.server.PULSE_SECONDS", 0.05)
    monkeypatch.setattr("bot.store.shared_index.PART_BYTES", 4)
    bot.start()
    elsewhere = SharedIndex(
        bot.server.case_service.database, tmp_path / "elsewhere" / "index.sqlite"
    )
    for content in (b"the first index", b"another"):
        with elsewhere.changing():
            elsewhere.path.write_bytes(content)
        here = home / "index.sqlite"
        while not (here.exists() and here.read_bytes() == content):
            slack.dm("alice", "help")
            assert len(slack.deliveries) < 2000


def test_replicas_that_start_together_migrate_once(backend):
    def start(_):
        with closing(Database.from_settings(Settings())) as database:
            return database.outgrown()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(start, range(4))) == [False] * 4


def test_an_older_replica_stops_when_a_newer_one_migrates(bot):
    with bot.server.case_service.database.writing("test") as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    bot.server.pulse()
    assert (bot.server.ended.is_set(), bot.server.failure) == (True, NEWER)


def alembic(db=None):
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", "bot.store:migrations")
    return config


def test_every_schema_has_its_fixture():
    versions = {
        f"v{script.revision}" for script in ScriptDirectory.from_config(alembic()).walk_revisions()
    }
    assert {path.stem for path in FIXTURES} == versions, "Run: python -m tests.bot.databases.write"


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_a_database_of_each_version_opens_whole(fixture, backend, home):
    home.mkdir()
    shutil.copy(fixture, home / "quandary.sqlite")
    if backend == "postgres":
        source = sa.create_engine(f"sqlite:///{home}/quandary.sqlite")
        target = sa.create_engine(os.environ["QUANDARY_DATABASE_URL"].replace("://", "+psycopg://"))
        with source.connect() as old, target.begin() as db:
            command.upgrade(alembic(db), fixture.stem[1:])
            (tables := sa.MetaData()).reflect(db, only=lambda name, _: name != "alembic_version")
            for table in tables.sorted_tables:
                for row in old.execute(table.select()):
                    db.execute(table.insert(), row._asdict())
        source.dispose(), target.dispose()
    with closing(Database.from_settings(Settings())) as database, database.reading() as db:
        found = cases.load_all(db, cases.workspaces(db))
        assert sorted(case.turns[0].status for case in found) == [
            "answered",
            "choosing",
            "held",
            "triaging",
        ]
        assert [len(case.turns[0].paragraphs) for case in found if case.quandary == QUANDARY] == [
            0,
            3,
        ]
        assert len(review_queue.for_operator(db)) == 1


@pytest.mark.parametrize("backend", ["sqlite"], indirect=True)
@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_a_new_release_finishes_an_old_ones_jobs(bot, slack, fixture, tmp_path):
    (old := tmp_path / "old").mkdir()
    shutil.copy(fixture, old / "quandary.sqlite")
    with closing(Database.from_settings(Settings(home=old))) as database, database.reading() as db:
        bot.skew = cases.load(db, "unanswered").asked_at - time.time()
    bot.start(home=old)
    assert Notice.CARD in slack.wait_for_message("bob", button="Approve").shown
