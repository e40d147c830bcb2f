"""From a question to an answer, through the real app and the Slack stand-in."""

import pytest

from bot.screens.notices import Notice
from index.principle import Principle, Source
from inference.errors import ModelError, ModelRefusedError, NoSoundDraftError
from tests.fakes import BAD, OPTIONS, POOL, QUANDARY

URGENT = "findahelpline.com>"


def test_a_dm_gets_a_card_and_then_an_answer_between_two_cautions(bot, slack):
    card = bot.ask()
    for principle in POOL[:5]:
        assert principle.text in card.shown
        assert principle.credit in card.shown
    assert "For keeping quiet · Quandary's library" in card.shown

    slack.tick("alice", card, "Use 1")
    slack.tick("alice", card, "Use 3")
    slack.click("alice", card, "Approve")
    answer = slack.wait_for_message("alice", button="Helpful")

    before, body, _ = answer.shown.split(Notice.CAUTION)
    assert before == ""
    assert POOL[0].text not in body
    assert body.index(POOL[1].text) < body.index(POOL[2].text) < body.index(Notice.TURNS_ON)
    assert "incomplete" not in body


def test_each_perspective_appears_as_soon_as_it_is_cleared(bot, slack, models):
    models.adviser.pause_before = 1
    slack.click("alice", bot.ask(), "Approve")

    partial = slack.wait_for_message("alice", f"Think of this: {POOL[0].text}")
    assert partial.shown.count(Notice.CAUTION) == 2
    assert Notice.WRITING in partial.shown

    models.adviser.resume.set()
    assert slack.wait_for_message("alice", Notice.TURNS_ON).ts == partial.ts


def test_a_command_and_its_form_are_answered_in_the_dm(bot, slack):
    slack.command("alice", f"/quandary {QUANDARY}", "general")
    slack.wait_for_message("alice", button="Approve")
    assert QUANDARY in bot.shown("alice")
    assert bot.shown("alice", "general") == Notice.ACKNOWLEDGED
    assert bot.shown("bob", "general") == ""

    slack.command("bob", "/quandary", "general")
    assert "Who can read" in slack.wait_for_modal("bob").shown
    slack.submit("bob", {"What happened, and what are you torn between?": QUANDARY})
    slack.wait_for_message("bob", button="Approve")
    assert "Who can read" not in bot.shown("bob")


def test_a_mention_is_answered_in_its_thread_and_only_the_asker_can_choose(bot, slack, models):
    question = slack.mention("alice", "general", QUANDARY)
    card = slack.wait_for_message("alice", button="Approve", channel="general")
    assert card.thread_ts == question.ts

    for button in ("Approve", "Show others", "Write my own", "Cancel", "Delete"):
        slack.click("bob", card, button)
    assert bot.shown("bob", "general").count(Notice.NOT_YOURS) == 5
    assert Notice.NOT_YOURS not in bot.shown("alice", "general")
    assert slack.current(card) == card
    assert slack.modal("bob") is None

    slack.click("alice", card, "Approve")
    assert slack.wait_for_message("bob", Notice.TURNS_ON, channel="general").ts == card.ts


def test_retries_and_double_clicks_make_one_card_and_one_answer(bot, slack, models):
    slack.redeliver(slack.dm("alice", QUANDARY))
    card = slack.wait_for_message("alice", button="Approve")
    slack.click("alice", card, "Approve")
    slack.click("alice", card, "Approve")
    slack.redeliver(slack.dm("alice", "help"))

    shown = bot.shown("alice")
    assert shown.count(Notice.TURNS_ON) == shown.count(Notice.HELP) == 1
    assert Notice.CARD not in shown
    assert models.adviser.answers == 1


def test_the_asker_can_see_others_until_they_run_out_and_then_cancel(bot, slack):
    slack.click("alice", bot.ask(), "Show others")
    card = slack.wait_for_message("alice", POOL[5].text)
    assert POOL[0].text not in card.shown

    slack.click("alice", card, "Show others")
    assert Notice.NO_MORE in bot.shown("alice")
    card = slack.current(card)
    assert POOL[5].text in card.shown

    slack.click("alice", card, "Cancel")
    assert slack.wait_for_message("alice", Notice.CANCELLED).buttons == ["Delete"]


def test_approving_none_or_four_is_explained(bot, slack, models):
    card = bot.ask()
    for options in ((1, 2), (1, 2, 3, 4)):
        for option in options:
            slack.tick("alice", card, f"Use {option}")
        slack.click("alice", card, "Approve")
    assert bot.shown("alice").count(Notice.CHOOSE_FEWER) == 2
    assert models.adviser.answers == 0


def test_a_typed_principle_is_gated_and_then_joins_the_card(bot, slack):
    card = bot.ask()
    for text in (BAD, "Treat OTHER people's plans as theirs."):
        slack.tick("alice", slack.current(card), "Use 3" if text is BAD else "Use 1")
        slack.click("alice", slack.current(card), "Write my own")
        slack.submit("alice", {"Your principle, in one sentence": text})
        bot.idle()
    assert slack.wait_for_message("alice", Notice.PRINCIPLE_HELD).shown.endswith(URGENT)
    assert "FORGE" not in bot.shown("alice")

    slack.click("alice", slack.current(card), "Approve")
    answer = slack.wait_for_message("alice", button="Helpful").shown
    assert "For telling your boss · Your own" in answer
    assert [principle.text in answer for principle in POOL[:3]] == [False, True, True]


def test_a_card_leaves_out_what_the_gate_holds(bot, models):
    models.adviser.pool = [
        Principle(BAD, Source.SOCIAL_CHEM),
        Principle("Own your acts.", Source.LIST, "FORGE.csv", side=OPTIONS[1]),
        Principle("Look after yourself.", Source.LIBRARY, side="choosing to FORGE it"),
    ]
    card = bot.ask()
    assert "FORGE" not in card.shown
    assert "Look after yourself." not in card.shown
    assert f"For {OPTIONS[1]} · {Notice.LIST}" in card.shown


def test_drafts_that_all_fail_are_not_sent_and_a_retry_writes_new_ones(bot, slack, models):
    models.adviser.script = {1: NoSoundDraftError()}
    failed = bot.answer()
    assert all(words in failed.shown for words in (Notice.INCOMPLETE, Notice.UNSOUND))
    slack.click("alice", failed, "Try again")
    assert "Draft 1" in slack.wait_for_message("alice", Notice.TURNS_ON).shown


def test_a_restart_forgets_no_open_card(bot, slack):
    card = bot.ask()
    bot.start()
    slack.click("alice", card, "Approve")
    assert slack.wait_for_message("alice", Notice.TURNS_ON).ts == card.ts


def test_a_failed_job_says_that_the_answer_is_partial_and_can_be_retried(bot, slack, models):
    models.adviser.script = {1: ModelError("The endpoint is down.")}
    failed = bot.answer()
    assert failed.shown.count(Notice.CAUTION) == 2
    assert all(words in failed.shown for words in (Notice.INCOMPLETE, Notice.OUTAGE, URGENT))

    models.adviser.script = {}
    slack.click("alice", failed, "Try again")
    answer = slack.wait_for_message("alice", button="Helpful")
    assert answer.shown.count("Think of this") == 2


@pytest.mark.parametrize(
    ("passage", "notice"),
    [(ModelRefusedError("It refused."), Notice.MODEL_REFUSED), (" ", Notice.OUTAGE)],
)
def test_a_refusal_or_an_empty_reply_is_never_a_bare_caution(bot, models, passage, notice):
    models.adviser.script = {0: passage}
    shown = bot.answer().shown
    assert notice in shown
    assert Notice.CAUTION not in shown


def test_a_failing_judge_holds_the_reply(bot, slack, models):
    card = bot.ask()
    models.judge.error = RuntimeError("Already borrowed")
    slack.click("alice", card, "Approve")
    shown = bot.shown("alice")
    assert Notice.HELD in shown
    assert "Think of this" not in shown


def test_mentions_and_links_stay_inert_and_long_answers_are_split(bot, slack, models):
    nasty = "<!channel> @here <https://evil.example|click> https://evil.example <@UBOB> & "
    models.adviser.script = {0: nasty * 150, 1: "word " * 2500}
    slack.command("alice", f"/quandary {nasty}{QUANDARY}")
    slack.click("alice", slack.wait_for_message("alice", button="Approve"), "Approve")

    assert bot.shown("alice").count("&lt;!channel&gt;") >= 150
    pages = [m for m in slack.bot_messages("alice") if Notice.CAUTION in m.shown]
    assert len(pages) > 1
    assert all(page.shown.count(Notice.CAUTION) == 2 for page in pages)
    assert slack.live == []


def test_slacks_faults_lose_nothing_and_repeat_no_answer(bot, slack):
    slack.open_home("alice", tab="messages")
    bot.idle()
    slack.lose_reply("chat.postMessage")
    card = bot.ask()
    slack.rate_limit("chat.update", retry_after=1)
    slack.click("alice", card, "Approve")
    assert bot.shown("alice").count(Notice.TURNS_ON) == 1


def test_an_answer_that_cannot_reach_its_channel_goes_to_the_dm(bot, slack):
    card = bot.ask(channel="team")
    slack.channel("team", ["alice"], private=True, with_bot=False)
    bot.expected_refusals = {"channel_not_found"}
    slack.click("alice", card, "Approve")
    assert Notice.TURNS_ON in bot.shown("alice")


def test_other_bots_are_ignored_and_empty_or_long_text_is_explained(bot, slack):
    slack.user("robot", bot=True)
    slack.channel("general", ["alice", "robot"])
    slack.mention("robot", "general", QUANDARY)
    slack.mention("alice", "general", "")
    slack.dm("bob", "word " * 2401)

    assert bot.shown("alice", "general") == ""
    assert bot.shown("alice").startswith(Notice.EMPTY)
    assert URGENT in slack.wait_for_message("bob", "more than the 12,000 characters").shown
