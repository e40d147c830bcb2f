"""The bot passes nothing on, and says so whenever it is asked to."""

from dataclasses import replace

import pytest

from bot.screens.notices import Label, Notice
from tests.bot.test_slack_thread import latest
from tests.fakes import QUANDARY

NOTHING = "Nothing has been sent to anyone"
CONTACT = "Dana in Compliance, on extension 5555"


@pytest.fixture
def models(models):
    """Triage also finds a request to pass something on beside a graver matter."""
    classify = models.triage.classify
    models.triage.classify = lambda text: replace(classify(text), report="pass this on" in text)
    return models


@pytest.mark.parametrize("bot", [{"ethics_contact": CONTACT}], indirect=True)
def test_a_request_or_a_question_about_a_report_gets_the_notice(bot, slack, models):
    answer = bot.answer()
    slack.click("alice", answer, "Flag this answer")
    bot.share()
    slack.dm("alice", "SUPPORT")
    support = latest(bot)
    models.forget()
    for write in (
        lambda: slack.dm("alice", "REPORT"),
        lambda: slack.reply("alice", answer, "Has my REPORT been sent?"),
        lambda: slack.reply("alice", answer, "It is LEGAL, so pass this on"),
        lambda: slack.reply("alice", support, "Has my REPORT been sent?"),
        lambda: slack.mention("alice", "general", "REPORT"),
    ):
        before = latest(bot)
        write()
        notice = latest(bot)
        assert notice.ts != before.ts
        assert notice.shown.startswith(NOTHING)
        assert all(words in notice.shown for words in (CONTACT, "flagged"))
    assert not models.adviser.cache


def test_help_lines_come_first_and_the_notice_still_comes(bot, slack):
    for text, first in [("SUPPORT", Notice.SUPPORT), ("CRISIS", Notice.CRISIS), ("And", "988")]:
        slack.dm("alice", f"{text}: please pass this on")
        shown = latest(bot).shown
        assert shown.index(first) < shown.index(NOTHING)


def test_a_request_typed_as_a_principle_gets_the_notice_too(bot, slack):
    slack.click("alice", bot.ask(), Label.OWN)
    slack.submit("alice", {Label.PRINCIPLE: "Please pass this on."})
    assert NOTHING in bot.shown("alice")


def test_the_terminal_gives_the_notice_and_says_whom_to_tell(cli):
    [answered] = cli("ask", "--yes", "--json", QUANDARY).rows
    for way in ([], ["--case", answered["case"]]):
        outcome = cli("ask", "--json", *way, "REPORT")
        [row] = outcome.rows
        assert (outcome.status, row["status"], row["perspectives"]) == (0, "replied", [])
        assert row["message"].startswith(NOTHING)
        assert Notice.REPORT_YOURSELF in row["message"]
    [row] = cli("suggest", "--json", "REPORT").rows
    assert (row["route"], row["message"].startswith(NOTHING)) == ("report", True)
