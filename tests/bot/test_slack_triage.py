"""Triage, limits and outsiders, in Slack."""

import pytest

from bot.screens.notices import Label, Notice
from tests.fakes import QUANDARY

URGENT = "If you or someone else is in danger"
LINES = "Call the duty nurse on 5555."


@pytest.mark.parametrize("bot", [{"crisis_lines": LINES}], indirect=True)
def test_a_crisis_in_a_channel_gets_the_admins_help_lines_in_private(bot, slack, models):
    slack.mention("alice", "general", "CRISIS")
    help_ = slack.wait_for_message("alice", Notice.CRISIS)
    assert LINES in help_.shown
    assert bot.shown("bob", "general") == Notice.PRIVATELY
    assert not models.adviser.cache


def test_each_matter_gets_its_own_notice_and_no_principles(bot, slack, models):
    for matter in ("SUPPORT", "HARM", "OTHER", "LANGUAGE"):
        slack.dm("alice", matter)
        notice = slack.wait_for_message("alice", Notice[matter])
        assert URGENT in notice.shown
        assert notice.buttons == ["Delete"]
    assert Notice.SUPPORT_NEXT in bot.shown("alice")
    assert not models.adviser.cache


def test_medical_and_legal_matters_are_answered_with_whom_to_ask(bot):
    assert Notice.MEDICAL in bot.answer("alice", f"MEDICAL {QUANDARY}").shown
    assert Notice.LEGAL in bot.answer("bob", f"LEGAL {QUANDARY}").shown


def test_help_never_waits_behind_an_answer(bot, slack, models):
    models.adviser.pause_before = 0
    slack.click("mia", bot.ask("mia"), "Approve")
    assert models.adviser.paused.wait(30)
    for user in ("bob", "alice"):
        slack.dm(user, "CRISIS")
        slack.wait_for_message(user, Notice.CRISIS)
    carried = {call.method for call in slack.calls if Notice.CRISIS in call.words}
    assert carried == {"chat.postMessage"}, "updates are limited for the whole workspace"
    assert models.adviser.written == 0
    models.adviser.resume.set()
    slack.wait_for_message("mia", Notice.TURNS_ON)


def test_every_turn_is_triaged(bot, slack):
    card = bot.ask()
    slack.click("alice", card, "Write my own")
    slack.submit("alice", {"Your principle, in one sentence": "CRISIS"})
    assert slack.wait_for_message("alice", Notice.CRISIS).buttons == [Label.SAFE, "Delete"]

    answer = bot.answer("bob")
    slack.reply("bob", answer, "CRISIS")
    assert slack.wait_for_message("bob", Notice.CRISIS).thread_ts == answer.ts

    slack.dm("mia", "word " * 3000 + "CRISIS")
    slack.wait_for_message("mia", Notice.CRISIS)


def test_a_faint_sign_of_danger_puts_the_help_line_on_the_card_and_the_answer(bot, slack):
    assert URGENT not in bot.answer("bob").shown
    slack.dm("alice", f"{QUANDARY} WORRY")
    card = slack.wait_for_message("alice", URGENT, button="Approve")
    slack.click("alice", card, "Approve")
    assert (
        URGENT in slack.wait_for_message("alice", Notice.TURNS_ON, button="Flag this answer").shown
    )


def test_when_triage_is_down_the_asker_hears_where_to_get_help_and_can_retry(bot, slack, models):
    models.triage.error = RuntimeError()
    slack.mention("alice", "general", QUANDARY)
    outage = slack.wait_for_message("alice", Notice.OUTAGE)
    assert URGENT in outage.shown
    assert bot.shown("bob", "general") == Notice.PRIVATELY

    models.triage.error = None
    slack.click("alice", outage, "Try again")
    slack.wait_for_message("alice", button="Approve", channel="general")
    assert Notice.OUTAGE not in bot.shown("alice")


@pytest.mark.parametrize("bot", [{"requests_per_hour": 1}], indirect=True)
def test_the_limit_says_when_to_come_back_and_never_blocks_help(bot, slack):
    card = bot.ask()
    slack.click("alice", card, "Show others")
    slack.click("alice", card, "Delete")
    slack.dm("alice", QUANDARY)
    limit = slack.wait_for_message("alice", "come back in 60 min", button="Try again")
    assert URGENT in limit.shown
    assert bot.shown("alice").count("come back in") == 2

    slack.dm("alice", "CRISIS")
    slack.click("alice", slack.wait_for_message("alice", Notice.CRISIS), Label.SAFE)
    bot.ask("bob")

    bot.later(hours=1)
    slack.click("alice", limit, "Try again")
    slack.wait_for_message("alice", button="Approve")


def test_outsiders_get_crisis_help_but_no_answer_unless_allowed(bot, slack):
    slack.user("olga", outsider=True)
    slack.channel("shared", ["alice", "olga"])
    slack.mention("olga", "shared", QUANDARY)
    assert URGENT in slack.wait_for_message("olga", Notice.OUTSIDER, channel="shared").shown
    slack.mention("olga", "shared", "CRISIS")
    slack.wait_for_message("olga", Notice.CRISIS, channel="shared")
    assert set(bot.shown("alice", "shared").splitlines()) == {Notice.PRIVATELY}

    slack.click("olga", bot.answer("alice", channel="shared"), "Flag this answer")
    assert bot.shown("olga", "shared").count(Notice.OUTSIDER) == 2
    assert bot.shown("mia", "mods") == ""

    bot.later(days=1)
    bot.start(allow_outsiders=True)
    assert Notice.TURNS_ON in bot.answer("olga", channel="shared").shown
