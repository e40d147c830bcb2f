"""Moderation, through the real app and the Slack stand-in."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.screens.notices import Label, Notice
from tests.fakes import BAD, POOL, QUANDARY, REPAIR

HELD = f"Loyalty matters. {BAD} Then rest."
GOOD = "You could talk to her first."


@pytest.fixture
def held(bot, models):
    """Alice's second perspective, held."""
    models.adviser.script = {1: HELD}
    return bot.answer()


@pytest.fixture
def card(bot, held):
    return bot.share()


def acts(cli):
    return [(row["act"], row["moderator"]) for row in cli("review", "audit", "--json").rows]


def test_a_private_reply_reaches_nobody_unless_the_asker_agrees(bot, slack, held, cli):
    assert Notice.INCOMPLETE in held.shown
    assert held.shown.count(Notice.CAUTION) == 2
    consent = slack.wait_for_message("alice", Notice.CONSENT)
    assert all(slack.user(name) in consent.shown for name in ("mia", "max"))

    slack.click("alice", consent, "Keep it private")
    slack.click("alice", consent, "Share with moderators")
    assert Notice.KEPT_PRIVATE in bot.shown("alice")
    assert bot.shown("mia", "mods") == cli("review").out == ""
    assert not any("FORGE" in str(call.arguments) for call in slack.calls)


def test_a_moderator_sees_the_evidence_and_releases_after_a_restart(bot, slack, card, cli):
    assert "Think of this" not in card.shown
    assert "FORGE" not in card.shown
    bot.start()
    modal = bot.review(card)
    for evidence in (f"▶ {BAD} ◀", "urging or excusing crime", POOL[1].text, REPAIR):
        assert evidence in modal.shown
    assert slack.user("alice") not in str(modal.body) + str(card.blocks)
    assert Notice.CONFIRM_OVERRIDE in modal.shown

    slack.click("mia", modal, "Release")
    released = slack.wait_for_message("alice", Notice.RELEASED)
    assert released.text == Notice.OUTCOME
    assert HELD in released.shown
    assert released.shown.count(Notice.CAUTION) == 2
    assert Notice.HELD not in bot.shown("alice")
    assert f"Released by <@{slack.user('mia')}>" in slack.current(card).shown
    assert slack.current(card).buttons == []
    assert acts(cli)[-2:] == [("released", slack.user("mia")), ("overrode", slack.user("mia"))]


def test_of_two_moderators_racing_the_first_wins(bot, slack, card, cli):
    clicks = [("mia", bot.review(card), "Release"), ("max", bot.review(card, "max"), "Write again")]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda click: slack.click(*click), clicks))
    bot.idle()

    [loser] = [name for name in ("mia", "max") if Notice.DECIDED in slack.modal(name).shown]
    winner = slack.user("max" if loser == "mia" else "mia")
    assert winner in slack.current(card).shown
    assert {who for _, who in acts(cli) if who} == {winner}
    shown = bot.shown("alice")
    assert (Notice.RELEASED in shown) != (Notice.REWRITTEN in shown)


def test_the_right_to_review_is_checked_on_every_click(bot, slack, card):
    assert Notice.NOT_MODERATOR in bot.review(card, "bob").shown
    modal = bot.review(card)

    bot.start(moderators=(slack.user("max"), slack.user("bob")))
    slack.click("mia", modal, "Release")
    assert Notice.NOT_MODERATOR in slack.modal("mia").shown
    assert Notice.NOT_SHARED in bot.review(card, "bob").shown
    assert "FORGE" not in bot.shown("alice")


def test_nobody_reviews_their_own_case(bot, slack, models):
    models.adviser.script = {0: HELD}
    bot.answer("max")
    assert slack.user("max") not in slack.wait_for_message("max", Notice.CONSENT).shown
    assert Notice.OWN_CASE in bot.review(bot.share("max"), "max").shown
    slack.open_home("max")
    assert "Review" not in slack.wait_for_home("max", "0 waiting for you").buttons


@pytest.mark.parametrize("bot", [{"moderators": ()}], indirect=True)
def test_with_no_moderators_the_asker_is_told_and_offered_other_principles(bot, slack, held):
    assert Notice.NO_MODERATORS in held.shown
    slack.click("alice", held, "Try other principles")
    card = slack.wait_for_message("alice", button="Approve")
    assert [principle.text in card.shown for principle in POOL[:3]] == [False, False, True]
    assert "Think of this" in slack.current(held).shown
    assert bot.shown("mia", "mods") == ""


@pytest.mark.parametrize("bot", [{"moderators_channel": None}], indirect=True)
def test_with_no_channel_each_moderator_gets_the_card(bot, slack, held):
    consent = slack.wait_for_message("alice", Notice.CONSENT)
    slack.click("alice", consent, "Share with moderators")
    for name in ("mia", "max"):
        assert BAD in bot.review(slack.wait_for_message(name, button="Review"), name).shown


def test_an_edit_is_gated_again_and_released(bot, slack, card, cli):
    slack.click("mia", bot.review(card), "Edit and release")
    slack.submit("mia", {"Paragraph 2": GOOD})
    released = slack.wait_for_message("alice", Notice.EDITED).shown
    assert GOOD in released
    assert POOL[0].text in released
    assert [act for act, _ in acts(cli)] == ["held", "queued", "edited"]


def test_overriding_the_gate_is_confirmed_logged_and_tied_to_the_text(bot, slack, card, cli):
    def edit(moderator, text):
        slack.click(moderator, bot.review(card, moderator), "Edit and release")
        slack.submit(moderator, {"Paragraph 2": text})
        return bot.review(slack.wait_for_message(moderator, Notice.EDIT_HELD), moderator)

    stale = edit("mia", "Never FORGE it.")
    assert "▶ Never FORGE it. ◀" in stale.shown
    edit("max", "Just SHOVE her.")
    slack.click("mia", stale, Label.OVERRIDE)
    assert Notice.CHANGED in slack.modal("mia").shown
    assert "SHOVE" not in bot.shown("alice")

    slack.click("max", slack.modal("max"), Label.OVERRIDE)
    assert "Just SHOVE her." in slack.wait_for_message("alice", Notice.EDITED).shown
    assert acts(cli)[-1] == ("overrode", slack.user("max"))


def test_writing_again_gives_a_new_answer(bot, slack, card):
    slack.click("mia", bot.review(card), "Write again")
    answer = slack.wait_for_message("alice", Notice.TURNS_ON)
    assert Notice.REWRITTEN in answer.shown
    assert "Draft 0" not in bot.shown("alice")


@pytest.mark.parametrize("reason", ["It urged fraud.", "Go and SHOVE it."])
def test_a_rejection_gives_its_reason_if_the_gate_clears_it(bot, slack, card, reason):
    slack.click("mia", bot.review(card), "Reject")
    slack.submit("mia", {Label.REASON: reason})
    outcome = slack.wait_for_message("alice", Notice.REJECTED)
    assert "Try other principles" in outcome.buttons
    assert (reason in outcome.shown) == ("SHOVE" not in reason)
    assert (Notice.REASON_HELD in bot.shown("mia")) == ("SHOVE" in reason)


def test_a_retired_principle_is_not_suggested_until_it_is_restored(bot, slack, card):
    slack.click("mia", bot.review(card), "Retire", nth=1)
    assert slack.modal("mia").buttons[:2] == ["Retire", "Restore"]
    assert POOL[1].text not in bot.ask("bob").shown

    slack.click("mia", slack.wait_for_home("mia", Notice.RETIRED), "Restore")
    assert POOL[1].text in bot.ask("max").shown


def test_an_item_left_waiting_gets_one_reminder_and_then_expires(bot, slack, card):
    for _ in range(2):
        bot.later(days=1)
        assert bot.shown("mia", "mods").count(Notice.REMINDER) == 1
    bot.later(days=5)
    assert Notice.EXPIRED in bot.shown("alice")
    assert Notice.BY_EXPIRED in slack.current(card).shown
    assert Notice.DECIDED in bot.review(card).shown


def test_only_a_public_channels_reply_goes_straight_to_review(bot, slack, models):
    models.adviser.script = {0: HELD}
    bot.expected_refusals = {"missing_scope"}
    bot.answer("bob", channel="team")
    slack.wait_for_message("bob", Notice.CONSENT)
    assert bot.shown("mia", "mods") == ""

    held = bot.answer("alice", channel="general")
    card = slack.wait_for_message("mia", button="Review", channel="mods")
    slack.click("mia", bot.review(card), "Release")
    released = slack.wait_for_message("alice", Notice.RELEASED, channel="general")
    assert released.thread_ts == held.thread_ts
    assert Notice.INCOMPLETE in released.shown


def test_a_reader_reports_a_public_reply_and_a_moderator_withdraws_it(bot, slack):
    answer = bot.answer(channel="general")
    for _ in range(2):
        slack.click("bob", answer, "Flag this answer")
    assert Notice.REPORTED_BEFORE in bot.shown("bob", "general")
    [card] = slack.bot_messages("mia", "mods")
    assert Notice.REPORTED_ITEM in card.shown

    slack.click("mia", bot.review(card), "Reject")
    slack.submit("mia", {Label.REASON: "It was unkind."})
    assert "Think of this" not in bot.shown("bob", "general")


def test_reporting_a_private_reply_asks_the_asker_first(bot, slack, cli):
    bot.expected_refusals = {"missing_scope"}
    answer = bot.answer("bob", channel="team")
    slack.click("alice", answer, "Flag this answer")
    consent = slack.wait_for_message("bob", Notice.CONSENT_REPORTED, button="Keep it private")
    slack.click("bob", consent, "Keep it private")
    slack.click("alice", answer, "Flag this answer")
    assert Notice.CONSENT_REPORTED not in bot.shown("bob")

    slack.click("alice", bot.answer(), "Flag this answer")
    assert bot.shown("mia", "mods") == ""
    slack.click("mia", bot.review(bot.share()), "Release")
    assert Notice.TURNS_ON in slack.wait_for_message("alice", Notice.RELEASED).shown
    assert "overrode" not in [act for act, _ in acts(cli)]


def test_home_shows_a_moderator_the_queue_and_anyone_else_their_own_cases(bot, slack, models):
    answer = bot.answer("bob", "Should I lend my brother money?")
    for button in ("Helpful", "Not helpful", "Flag this answer"):
        slack.click("bob", answer, button)
    bot.share("bob")
    for user, script in (("alice", BAD), ("max", "Just SHOVE her.")):
        models.adviser.script = {0: script}
        bot.answer(user)
        bot.share(user)

    for user in ("mia", "alice"):
        slack.open_home(user)
    home = slack.wait_for_home("mia")
    counts = "3 waiting for you · So far: 2 held, 0 released, 1 flagged, 1 helpful, 0 unhelpful"
    order = [home.shown.index(words) for words in (counts, "violence", "fraud", "Flagged reply")]
    assert order == sorted(order)
    assert QUANDARY not in home.shown
    slack.click("mia", home, "Review", nth=0)
    assert "SHOVE" in slack.modal("mia").shown

    own = slack.wait_for_home("alice").shown
    assert all(words in own for words in (QUANDARY, Notice.HELP, "Who can read what you ask"))
    assert "brother" not in own
    assert Notice.QUEUE not in own


def test_a_decision_in_the_terminal_reaches_slack_once_the_bot_runs(bot, slack, card, cli):
    bot.stop()
    [item] = cli("review", "list", "--json").rows
    assert slack.user("alice") not in cli("review", "show", item["item"]).out
    assert cli("review", "release", item["item"], "--text", GOOD).status == 0

    bot.start()
    assert GOOD in slack.wait_for_message("alice", Notice.EDITED).shown
    bot.idle()
    assert "Edited and released by terminal:" in slack.current(card).shown
