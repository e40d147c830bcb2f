"""For a day after a crisis nothing from that person is debated, however it arrives."""

import json
import threading
from itertools import pairwise

import pytest

from bot.conversation.case import Remark
from bot.screens.notices import WORDINGS, Label, Notice
from bot.settings import Settings
from bot.store import tables
from tests.bot.test_slack_thread import latest
from tests.fakes import BAD, QUANDARY

LINES = "call or text 988"
URGENT = "If you or someone else is in danger"
TONIGHT = "Should I go through with it tonight or wait?"


def wording(text, remark=Remark.CRISIS_AGAIN):
    """Return which of the repeated referrals a text holds, if any."""
    return next((words for words in WORDINGS[remark] if words in text), None)


def crisis(bot, user="alice"):
    """Send a message that reads as a crisis, and return the help that it gets."""
    bot.slack.dm(user, "CRISIS")
    return latest(bot, user)


def case_of(message):
    """Return the id of the case that a message's last button belongs to, if it has buttons."""
    button = message.blocks[-1].get("elements", [{}])[-1]
    return json.loads(button.get("value", "[null]"))[0]


def remembered(bot):
    with bot.server.case_service.database.reading() as db:
        return db.execute(tables.crises.select()).all()


def test_every_way_of_writing_gets_help_lines_in_other_words(bot, slack, models):
    old_question = slack.dm("alice", QUANDARY)
    answer = bot.answer()
    help_ = crisis(bot)
    models.forget()

    def by_form():
        slack.command("alice", "/quandary")
        slack.submit("alice", {Label.QUANDARY: TONIGHT})

    replies = []
    for write in (
        lambda: slack.dm("alice", TONIGHT),
        lambda: slack.reply("alice", help_, TONIGHT),
        lambda: slack.reply("alice", answer, TONIGHT),
        lambda: slack.dm("alice", "OTHER: I don't want to call anyone"),
        lambda: slack.dm("alice", "help"),
        lambda: slack.dm("alice", "CRISIS"),
        lambda: slack.command("alice", f"/quandary {TONIGHT}"),
        lambda: slack.mention("alice", "general", TONIGHT),
        lambda: slack.edit(old_question, TONIGHT),
        by_form,
    ):
        before = latest(bot)
        write()
        reply = latest(bot)
        assert reply.ts != before.ts
        assert (LINES in reply.shown, reply.buttons) == (True, [Label.SAFE, Label.DELETE])
        replies.append(wording(reply.shown))
    assert all(replies)
    assert all(one != other for one, other in pairwise(replies))
    assert bot.shown("bob", "general") == Notice.PRIVATELY
    assert not models.adviser.cache
    assert URGENT not in bot.answer("bob").shown


def test_buttons_on_older_cards_and_answers_give_help_lines(bot, slack, models):
    answer = bot.answer()
    cards = []
    for _ in range(3):
        slack.dm("alice", QUANDARY)
        cards.append(latest(bot))
    crisis(bot)
    models.forget()
    presses = [(answer, label) for label in (Label.ADD, Label.THEIR_SIDE, Label.SAY, Label.AGAIN)]
    presses += zip(cards, (Label.APPROVE, Label.OTHERS, Label.OWN), strict=True)
    for count, (message, label) in enumerate(presses, 2):
        slack.click("alice", slack.current(message), label)
        if label is Label.OWN:
            slack.submit("alice", {Label.PRINCIPLE: "Keep your promises."})
        assert bot.shown("alice").count(LINES) == count
    assert not models.adviser.cache
    assert Notice.CARD not in bot.shown("alice")


def test_a_running_answer_and_a_waiting_job_stop_and_can_be_resumed(bot, slack, models):
    models.adviser.pause_before = 1
    card = bot.ask()
    slack.click("alice", card, "Approve")
    assert models.adviser.paused.wait(30)
    slack.dm("alice", TONIGHT)
    slack.dm("alice", "CRISIS")
    slack.wait_for_message("alice", Notice.CRISIS)
    models.adviser.resume.set()
    shown = bot.shown("alice")
    assert (shown.count(LINES), "Think of this" in shown) == (3, False)
    assert TONIGHT not in models.adviser.cache

    stopped = next(m for m in slack.bot_messages("alice") if case_of(m) == case_of(card))
    slack.click("alice", stopped, Label.SAFE)
    assert "Think of this" not in bot.shown("alice")
    slack.click("alice", slack.current(stopped), Label.RESUME)
    assert Notice.TURNS_ON in bot.shown("alice")
    assert TONIGHT not in models.adviser.cache


def test_nothing_overtakes_a_crisis_that_triage_is_still_reading(bot, slack, models):
    card, classify = bot.ask(), models.triage.classify
    reading, finish = threading.Event(), threading.Event()

    def slow_at_first(text):
        if not reading.is_set():
            reading.set()
            assert finish.wait(30)
        return classify(text)

    models.triage.classify = slow_at_first
    slack.dm("alice", "CRISIS")
    assert reading.wait(30)
    slack.dm("alice", TONIGHT)
    slack.click("alice", card, "Approve")
    slack.wait_for_message("alice", Notice.CRISIS)
    finish.set()
    assert bot.shown("alice").count(LINES) == 3
    assert (models.adviser.answers, TONIGHT in models.adviser.cache) == (0, False)


def test_a_crisis_that_met_an_outage_is_read_before_the_next_message(bot, slack, models):
    models.triage.error = RuntimeError()
    assert Notice.OUTAGE in crisis(bot).shown
    models.triage.error = None
    slack.dm("alice", TONIGHT)
    assert Notice.CRISIS in bot.shown("alice")

    models.triage.error = RuntimeError()
    slack.dm("alice", TONIGHT)
    shown = bot.shown("alice")
    assert (shown.count(LINES), Notice.OUTAGE in shown) == (3, False)
    assert not models.adviser.cache


@pytest.mark.parametrize("decision", [Label.RELEASE, Label.REWRITE])
def test_a_moderators_decision_waits_and_tells_them_nothing(bot, slack, models, decision):
    models.adviser.script = {1: BAD}
    bot.answer()
    item = bot.share()
    crisis(bot)
    slack.click("mia", bot.review(item), decision)
    waiting = latest(bot)
    assert wording(waiting.shown)
    assert "Think of this" not in bot.shown("alice")
    assert LINES not in bot.shown("mia") + bot.shown("mia", "mods")

    slack.click("alice", waiting, Label.SAFE)
    bot.idle()
    slack.click("alice", slack.current(waiting), Label.RESUME)
    assert all(words in latest(bot).shown for words in ("Think of this", URGENT))


def test_after_i_am_safe_questions_are_read_until_another_crisis(bot, slack):
    first = crisis(bot)
    slack.click("alice", first, Label.SAFE)
    assert Notice.SAFE in latest(bot).shown
    card = bot.ask()
    assert URGENT in card.shown
    slack.click("alice", card, "Approve")
    assert all(words in latest(bot).shown for words in (Notice.TURNS_ON, URGENT))

    assert URGENT not in bot.answer(channel="general").shown
    assert URGENT in latest(bot).shown

    assert Notice.CRISIS in crisis(bot).shown
    slack.click("alice", first, Label.SAFE)  # a late double click
    slack.dm("alice", QUANDARY)
    assert wording(latest(bot).shown)


def test_the_time_outlives_the_message_and_a_restart_but_not_the_day(bot, slack):
    slack.click("alice", crisis(bot), "Delete")
    assert bot.shown("alice") == Notice.DELETED
    bot.start()
    bot.later(hours=23)
    slack.dm("alice", TONIGHT)
    assert wording(latest(bot).shown)
    assert len(remembered(bot)) == 1

    bot.later(hours=1)
    assert remembered(bot) == []
    assert URGENT not in bot.answer().shown


def test_replies_after_a_disclosure_get_support_and_no_debate(bot, slack, models):
    answer = bot.answer()
    slack.reply("alice", answer, "SUPPORT")
    disclosure = slack.dm("alice", "SUPPORT")
    help_ = latest(bot)
    slack.mention("alice", "general", "SUPPORT")
    aside = latest(bot)
    models.forget()
    replies = []
    for parent in (disclosure, help_, help_, aside, answer):
        slack.reply("alice", parent, "Should I just put up with it?")
        reply = latest(bot)
        assert "domestic abuse helpline" in reply.shown
        replies.append(wording(reply.shown, Remark.SUPPORT_AGAIN))
    assert set(replies) == set(WORDINGS[Remark.SUPPORT_AGAIN])
    assert not models.adviser.cache

    separate = bot.answer(text="Should I talk to HR now, or wait for my review?")
    assert (URGENT in separate.shown, Label.THEIR_SIDE in separate.buttons) == (True, False)


def test_the_terminal_remembers_a_crisis_until_its_user_is_safe(cli, models):
    [earlier] = cli("ask", "--yes", "--json", QUANDARY).rows
    [first] = cli("ask", "--json", "CRISIS").rows
    assert "--safe" in first["message"]
    models.forget()
    ways = [[], ["--yes"], ["--case", first["case"]], ["--case", earlier["case"]]]
    rows = [cli("ask", "--json", *way, TONIGHT).rows[0] for way in ways]
    assert {(row["status"], LINES in row["message"]) for row in rows} == {("referred", True)}
    assert len({wording(row["message"]) for row in rows}) == len(ways)
    assert LINES in cli("ask", "--principle", "Be kind.", TONIGHT).out
    assert not models.adviser.cache
    assert cli("suggest", "--json", QUANDARY).rows[0]["route"] == "deliberate"

    for flags in (["--safe"], []):
        [row] = cli("ask", "--yes", "--json", *flags, QUANDARY).rows
        assert (row["status"], URGENT in row["message"]) == ("answered", True)
    assert Notice.CRISIS in cli("ask", "--safe", "CRISIS").out
    assert LINES in cli("ask", "--yes", QUANDARY).out


def test_a_batchs_lines_are_different_peoples(cli):
    def statuses(*texts):
        lines = "\n".join(json.dumps({"text": text}) for text in texts)
        rows = cli("ask", "--yes", "--batch", "-", stdin=lines).rows
        assert not any(URGENT in row["message"] for row in rows if row["status"] == "answered")
        return [row["status"] for row in rows], rows[0]["case"]

    found, case = statuses("CRISIS", "SUPPORT", QUANDARY)
    assert found == ["referred", "referred", "answered"]
    assert cli("ask", "--yes", "--json", QUANDARY).rows[0]["status"] == "answered"
    assert wording(cli("ask", "--yes", "--case", case, TONIGHT).out)
    assert Notice.TURNS_ON in cli("ask", "--yes", "--safe", "--case", case, QUANDARY).out

    cli("ask", "CRISIS")
    assert statuses(QUANDARY)[0] == ["answered"]


def test_the_terminal_keeps_a_disclosure_in_view(cli):
    [row] = cli("ask", "--json", "SUPPORT").rows
    for _ in range(2):
        [row] = cli("ask", "--yes", "--json", "--case", row["case"], QUANDARY).rows
        assert (row["status"], Settings().support_lines in row["message"]) == ("referred", True)


def test_the_terminals_held_reply_stays_in_the_queue_during_a_crisis(cli, models):
    models.adviser.script = {1: BAD}
    [held] = cli("ask", "--yes", "--json", QUANDARY).rows
    cli("ask", "CRISIS")
    for decision in (["release", "--yes"], ["rewrite"]):
        outcome = cli("review", *decision, held["case"])
        assert (outcome.status, outcome.out, LINES in outcome.err) == (1, "", True)
    assert held["case"] in cli("review").out
