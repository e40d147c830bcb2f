"""A home that the previous release wrote (database schema 2) carries on where it left off."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
from pydantic import TypeAdapter

from bot.conversation.case import Case
from bot.screens.notices import Label, Notice
from bot.services import retention
from bot.services.cases import DAY, CaseService
from bot.settings import Settings
from bot.store import cases
from bot.store.database import PADDING, Database
from tests.bot.test_crisis import wording
from tests.bot.test_slack_thread import latest
from tests.fakes import QUANDARY

pytestmark = pytest.mark.parametrize("backend", ["sqlite"], indirect=True)


@pytest.fixture
def old(tmp_path, backend):
    (folder := tmp_path / "old").mkdir()
    shutil.copy(Path(__file__).with_name("databases") / "v2.sqlite", folder / "quandary.sqlite")
    return folder


def sql(home, statement, *values):
    with closing(sqlite3.connect(home / "quandary.sqlite")) as db, db:
        return db.execute(statement, values).fetchall()


def upgraded(home):
    with closing(Database.from_settings(Settings(home=home))) as database, database.reading() as db:
        return {case.id: case for case in cases.load_all(db, cases.workspaces(db))}


def start_in(bot, home, **settings):
    [(asked_at,)] = sql(home, "SELECT max(asked_at) FROM cases")
    bot.skew = asked_at - time.time()
    bot.start(home=home, **settings)


# What the earlier chain noted for its own use. Nobody typed or saw it, and a framing is read again.
WORKING_NOTES = {"past", "doubtful", "spoken"}
CODES = {"was flagged for urging or excusing crime or fraud": "crime"}


def is_within(old, new):
    """Return whether every value in an old JSON document is unchanged in a new one."""
    if isinstance(old, dict):
        return all(is_within(old[key], new[key]) for key in old.keys() - WORKING_NOTES)
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new or CODES.get(old) == new


def test_every_row_and_every_field_of_a_case_survives(old):
    names = sql(old, "SELECT name FROM sqlite_master WHERE type = 'table'")
    tables = [name for (name,) in names if name != "alembic_version"]
    tables.remove("cases")
    before = {table: sql(old, f"SELECT * FROM {table}") for table in tables}
    bodies = sql(old, "SELECT id, body FROM cases")
    loaded = upgraded(old)
    assert {table: sql(old, f"SELECT * FROM {table}") for table in tables} == before
    assert len(loaded) == 4
    for case_id, body in bodies:
        stored = json.loads(body)
        assert stored.pop("warned") is False  # `host` took its place
        assert is_within(stored, json.loads(TypeAdapter(Case).dump_json(loaded[case_id])))


def test_a_category_becomes_a_code_and_the_same_words_from_an_asker_do_not(old):
    typed = '"category":"was flagged as hateful or toxic"'
    [(body,)] = sql(old, "SELECT body FROM cases WHERE id = 'unanswered'")
    body = json.dumps(json.loads(body) | {"quandary": typed}, separators=(",", ":"))
    sql(old, "UPDATE cases SET body = ? WHERE id = 'unanswered'", body)
    loaded = upgraded(old)
    assert loaded["unanswered"].quandary == typed
    assert [one.category for case in loaded.values() for one in case.reviews] == ["crime"]


def test_an_unreadable_case_does_not_keep_the_others_from_expiring(old, caplog):
    sql(old, "UPDATE cases SET body = '{}' WHERE id = 'unanswered'")
    [(asked_at,)] = sql(old, "SELECT max(asked_at) FROM cases")
    settings = Settings(home=old)
    with closing(Database.from_settings(settings)) as database:
        retention.sweep(CaseService(settings, database, Mock(), lambda: asked_at + 31 * DAY))
    assert sql(old, "SELECT id FROM cases WHERE deleted_at IS NULL") == [("unanswered",)]
    assert [record.case for record in caplog.records if record.levelname == "ERROR"] == [
        "unanswered"
    ]


def test_its_queued_question_does_not_go_to_a_host_that_was_set_since(bot, slack, models, old):
    start_in(bot, old, model_url="http://127.0.0.1:9/v1")
    asking = slack.wait_for_message("bob", Notice.HOSTED)
    assert not models.adviser.cache
    slack.click("bob", asking, Label.SEND)
    slack.wait_for_message("bob", Notice.CARD)


def test_a_case_keeps_its_host_only_if_its_asker_never_had_another(old, tmp_path):
    mixed = shutil.copytree(old, tmp_path / "mixed")
    sql(mixed, "INSERT INTO informed SELECT workspace, person, '30 llm.example' FROM informed")
    assert {case.host for case in upgraded(mixed).values()} == {""}

    sql(old, "UPDATE informed SET terms = '30 llm.example'")
    loaded = upgraded(old)
    assert loaded.pop("unanswered").host == ""
    assert {case.host for case in loaded.values()} == {"llm.example"}
    assert all(body.startswith(PADDING) for (body,) in sql(old, "SELECT body FROM cases"))


def test_a_crisis_just_before_the_upgrade_is_remembered(bot, slack, old):
    [(body,)] = sql(old, "SELECT body FROM cases WHERE id = 'unanswered'")
    case = json.loads(body) | {"asked_at": time.time() - 3600}
    case["turns"][0] |= {"status": "referred", "remark": "crisis"}
    body = json.dumps(case, separators=(",", ":"))
    sql(old, "UPDATE cases SET body = ? WHERE id = 'unanswered'", body)
    start_in(bot, old)
    slack.dm("bob", QUANDARY)
    assert wording(latest(bot, "bob").shown)
    bot.ask("max")
