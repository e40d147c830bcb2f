"""What is kept, who can read it, and what deleting does."""

import logging

import pytest
import sqlalchemy as sa

from bot.fake_slack.entities import BOT_USER
from bot.runtime import logs
from bot.screens.notices import Label, Notice
from tests.fakes import BAD, QUANDARY

MARKER = "heliotrope"
MARKED = f"Should I tell my boss about the {MARKER} affair?"
PRIVACY = "Who can read what you ask"


def eraser(bot, home):
    """Each place where the marker can still be found."""
    slack = bot.slack
    with bot.server.case_service.database.reading() as db:
        everything = sa.MetaData()
        for schema in {None, "dbos"} & {None, *sa.inspect(db).get_schema_names()}:
            everything.reflect(db, schema)
        rows = (
            tuple(row) for table in everything.tables.values() for row in db.execute(table.select())
        )
        places = {"tables": str(list(rows))}
    places |= {path.name: path.read_bytes().decode("latin-1") for path in home.glob("*")}
    places["messages"] = str([m for m in slack.all_messages() if m.user == BOT_USER])
    places["homes"] = str(slack.workspace.homes)
    places["cache"] = str(bot.models.adviser.cache)
    return {name for name, content in places.items() if MARKER in content}


def test_a_deleted_case_is_in_no_file_table_log_cache_or_message(bot, slack, models, home, capsys):
    logs.configure(logging.DEBUG)
    slack.command("alice", f"/quandary {MARKED}")
    card = slack.wait_for_message("alice", button="Approve")
    slack.click("alice", card, "Write my own")
    slack.submit("alice", {Label.PRINCIPLE: f"Respect every {MARKER}."})
    models.adviser.script = {1: ValueError(MARKED)}
    slack.click("alice", slack.wait_for_message("alice", "Your own"), "Approve")
    failed = slack.wait_for_message("alice", button="Try again")
    models.adviser.script = {2: f"{BAD} Hide the {MARKER}."}
    slack.click("alice", failed, "Try again")
    announcement = bot.share()
    modal = bot.review(announcement)
    assert modal.buttons.count("Retire") == 2
    slack.click("mia", modal, "Edit and release")
    slack.submit("mia", {"Paragraph 3": f"SHOVE the {MARKER}."})
    slack.dm("alice", "export")
    slack.open_home("alice")
    bot.idle()
    assert eraser(bot, home) >= {"tables", "messages", "homes", "cache"}

    slack.click("alice", slack.home("alice"), "Delete")
    assert bot.shown("alice") == Notice.DELETED
    assert eraser(bot, home) == set()
    assert bot.shown("mia", "mods") == ""
    assert Notice.GONE in bot.review(announcement).shown
    log = capsys.readouterr().err
    assert "ValueError" in log
    assert not any(secret in log for secret in (MARKER, slack.bot_token, slack.app_token))


def test_a_delete_during_generation_stops_it_and_leaves_nothing(bot, slack, models, home):
    models.adviser.pause_before = 1
    slack.click("alice", bot.ask(text=MARKED), "Approve")
    slack.click("alice", slack.wait_for_message("alice", MARKER), "Delete")
    slack.wait_for_message("alice", Notice.DELETED)

    models.adviser.resume.set()
    assert bot.shown("alice") == Notice.DELETED
    assert models.adviser.written == 2
    assert models.adviser.stopped.is_set()
    assert eraser(bot, home) == set()


def test_a_message_that_slack_will_not_delete_is_blanked(bot, slack, home):
    answer = bot.answer(text=MARKED)
    slack.fail("chat.delete", "cant_delete_message", times=2)
    slack.click("alice", answer, "Delete")
    assert Notice.REMOVED in bot.shown("alice")
    assert eraser(bot, home) == set()


def test_editing_or_deleting_the_question_is_honoured(bot, slack, models, home):
    question = slack.dm("alice", MARKED)
    old = slack.wait_for_message("alice", button="Approve")
    models.adviser.script = {1: BAD}
    slack.click("alice", old, "Approve")
    bot.share()

    question = slack.edit(question, QUANDARY)
    slack.click("alice", old, "Approve")
    assert Notice.CARD in bot.shown("alice")
    assert bot.shown("mia", "mods") == ""
    assert eraser(bot, home) == set()

    original = slack.deliveries[0]
    slack.delete(question)
    slack.redeliver(original)
    assert bot.shown("alice") == Notice.DELETED
    assert eraser(bot, home) == set()


def test_forget_in_the_terminal_reaches_the_running_bot(bot, slack, cli, home):
    bot.answer(text=MARKED)
    refused = cli("forget", "--all")
    assert refused.status == 1
    assert "add --yes" in refused.err

    assert "Slack keeps" in cli("forget", "--all", "--yes").out
    assert bot.shown("alice") == ""
    assert eraser(bot, home) == set()


def test_the_privacy_notice_comes_once_before_the_first_question(bot, slack):
    for _ in range(2):
        slack.open_home("alice", tab="messages")
    assert "30 days" in slack.wait_for_message("alice", PRIVACY).shown
    for user in ("alice", "bob"):
        bot.ask(user)
        slack.dm(user, QUANDARY)
        assert bot.shown(user).startswith(PRIVACY)
        assert bot.shown(user).count(PRIVACY) == 1


def test_no_question_goes_to_a_vendor_before_the_asker_has_been_told(bot, slack, models):
    slack.open_home("alice", tab="messages")
    assert "language model at" not in bot.shown("alice")
    bot.start(model_url="http://127.0.0.1:9/v1")
    slack.dm("alice", QUANDARY)
    assert "language model at 127.0.0.1" in bot.shown("alice")
    assert not models.adviser.cache
    slack.click("alice", slack.wait_for_message("alice", Notice.HOSTED), "Send it")
    slack.wait_for_message("alice", button="Approve")


def test_an_asker_exports_their_own_cases_and_nobody_elses(bot, slack):
    bot.answer(text=MARKED, channel="general")
    slack.command("alice", "/quandary export")
    slack.command("bob", "/quandary export")
    export = slack.wait_for_message("alice", "Your case").shown
    assert all(words in export for words in (MARKED, Notice.TURNS_ON, Notice.CAUTION))
    assert bot.shown("bob") == Notice.NO_CASES


def test_text_expires_after_thirty_days(bot, slack, home):
    answer = bot.answer(text=MARKED)
    bot.later(days=29)
    assert MARKER in bot.shown("alice")
    bot.later(days=1)
    assert bot.shown("alice") == ""
    assert eraser(bot, home) == set()

    bot.later(days=2)
    slack.click("alice", answer, "Helpful")
    assert bot.shown("alice") == Notice.GONE


@pytest.mark.parametrize("what", ["uninstall", "reinstall", "revoke"])
def test_only_an_uninstall_that_lasts_a_week_purges(bot, slack, home, what):
    bot.expected_refusals = {"account_inactive", "token_revoked"}
    bot.answer(text=MARKED)
    slack.revoke_tokens() if what == "revoke" else slack.uninstall(tokens_first=True)
    bot.later(days=6)
    assert "tables" in eraser(bot, home)
    if what == "reinstall":
        slack.reinstall()
    bot.later(days=1)
    stored = eraser(bot, home) - {"messages", "cache"}
    assert bool(stored) == (what != "uninstall")
    bot.stop()  # with no token, its jobs would wait for one
