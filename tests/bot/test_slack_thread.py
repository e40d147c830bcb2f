"""What follows an answer."""

from dataclasses import replace

import pytest

from bot.conversation.case import MAX_FOLLOW_UP
from bot.screens.notices import Notice
from chains.interface import Framing
from tests.bot.test_slack_privacy import MARKER, eraser
from tests.fakes import OPTIONS, POOL, QUANDARY

SIGNED = "I have already signed it"


def latest(bot, user="alice", channel=None):
    bot.idle()
    return bot.slack.bot_messages(user, channel)[-1]


def test_a_reply_under_the_question_or_the_answer_is_a_follow_up(bot, slack, models):
    answer = bot.answer()
    question = slack.messages("alice")[0]
    for parent, text in [(answer, SIGNED), (question, "OTHER thoughts?")]:
        slack.redeliver(slack.reply("alice", parent, text))
        reply = latest(bot)
        assert (reply.thread_ts, reply.shown.count(Notice.CAUTION)) == (parent.ts, 2)
        assert bot.shown("alice").count(f"A follow_up on “{text}”") == 1
    assert [past.request and past.request.text for past in models.adviser.history] == [
        POOL[0].text,
        POOL[1].text,
        None,
        SIGNED,
    ]
    slack.dm("alice", SIGNED)
    assert "Approve" in latest(bot).buttons


def test_in_a_channel_only_the_askers_mention_counts(bot, slack):
    answer = bot.answer(channel="general")
    slack.reply("alice", answer, "Just thinking aloud")
    assert latest(bot, channel="general").ts == answer.ts
    slack.reply("bob", answer, "Should I do the same?", mention=True)
    assert "Approve" in latest(bot, "bob", "general").buttons
    slack.reply("alice", answer, SIGNED, mention=True)
    assert f"A follow_up on “{SIGNED}”" in latest(bot, channel="general").shown


def test_a_private_reply_about_a_channels_case_stays_private(bot, slack):
    slack.reply("alice", bot.answer(channel="general"), "CRISIS", mention=True)
    aside = latest(bot)
    assert Notice.CRISIS in aside.shown
    slack.reply("alice", aside, MARKER)
    assert MARKER not in bot.shown("alice", "general")


@pytest.mark.parametrize(
    ("text", "notice"),
    [("HARM", Notice.HARM), ("CRISIS " * 999, Notice.CRISIS), ("x" * (MAX_FOLLOW_UP + 1), "3,000")],
    ids=["harm", "crisis", "long"],
)
def test_a_follow_up_is_triaged(bot, slack, text, notice):
    answer = bot.answer()
    slack.reply("alice", answer, text)
    assert notice in latest(bot).shown
    assert "Help me say it" in slack.current(answer).buttons


def test_a_reply_days_after_a_crisis_still_says_where_help_is(bot, slack):
    answer = bot.answer()
    slack.reply("alice", answer, "CRISIS")
    bot.idle()
    bot.later(days=2)
    slack.reply("alice", answer, SIGNED)
    assert all(words in latest(bot).shown for words in (SIGNED, "findahelpline"))


def test_a_reply_to_a_refusal_is_a_new_question(bot, slack):
    slack.dm("alice", "OTHER")
    slack.reply("alice", latest(bot), QUANDARY)
    assert "Approve" in latest(bot).buttons


def test_a_held_follow_up_goes_to_review(bot, slack):
    slack.reply("alice", bot.answer(), "May I FORGE it?")
    assert "FORGE" not in bot.shown("alice")
    slack.click("mia", bot.review(bot.share()), "Write again")
    assert "draft 1" in latest(bot).shown


@pytest.mark.parametrize("how", ["edit", "delete", "case"])
def test_a_follow_up_is_erased_with_its_message_or_its_case(bot, slack, home, how):
    answer = bot.answer()
    said = slack.reply("alice", answer, f"It is about the {MARKER}")
    bot.idle()
    assert eraser(bot, home) >= {"tables", "messages", "cache"}
    if how == "case":
        slack.click("alice", answer, "Delete")
    else:
        slack.edit(said, SIGNED) if how == "edit" else slack.delete(said)
        slack.redeliver(said)
    assert (SIGNED in bot.shown("alice")) == (how == "edit")
    assert eraser(bot, home) == set()


def test_add_a_perspective(bot, slack):
    answer = bot.answer()
    for _ in range(2):
        slack.click("alice", answer, "Add a perspective")
    card = latest(bot)
    assert [p.text in card.shown for p in POOL[:4]] == [False, False, True, True]
    slack.click("alice", card, "Approve")
    added = latest(bot)
    assert (added.ts, added.shown.count("Think of this")) == (card.ts, 1)
    assert not any(words in added.shown for words in (Notice.TURNS_ON, "incomplete"))
    assert ["Their side" in m.buttons for m in (slack.current(answer), added)] == [False, True]


def test_their_side_is_called_a_guess(bot, slack):
    slack.click("alice", bot.answer(), "Their side")
    assert all(
        words in latest(bot).shown
        for words in ("A their_side", Notice.ONLY_A_GUESS, Notice.CAUTION)
    )


@pytest.mark.parametrize(("asked", "said"), [("ABUSE_SIGNAL", "Thanks"), (QUANDARY, "SUPPORT")])
def test_their_side_is_never_told_after_a_disclosure_of_abuse(bot, slack, asked, said):
    answer = bot.answer(text=asked)
    slack.reply("alice", answer, said)
    bot.idle()
    if "Their side" in answer.buttons:
        slack.click("alice", answer, "Their side")
    assert not any(words in bot.shown("alice") for words in ("Their side", "their_side"))


def test_help_me_say_it_drafts_the_option_that_is_picked(bot, slack):
    slack.click("alice", bot.answer(), "Help me say it")
    slack.click("alice", latest(bot), "This one", nth=1)
    assert f"A draft on “{OPTIONS[1]}”" in latest(bot).shown


def test_the_options_for_a_draft_are_found_with_the_follow_ups_in_view(bot, slack, models):
    slack.reply("alice", bot.answer(), SIGNED)
    slack.click("alice", latest(bot), "Help me say it")
    assert "This one" in latest(bot).buttons
    *_, closing, follow_up = models.adviser.history
    assert (closing.request, follow_up.request.text) == (None, SIGNED)


def test_a_framing_of_an_earlier_release_is_read_again(bot, slack, models):
    current, models.adviser.framing = models.adviser.framing, Framing(("lying", "not lying"))
    answer = bot.answer()
    models.adviser.framing = current
    slack.click("alice", answer, "Help me say it")
    assert f"For {OPTIONS[0]}" in latest(bot).shown


def test_no_draft_is_offered_for_a_wrong_option(bot, slack, models):
    models.adviser.framing = replace(models.adviser.framing, wrong=OPTIONS[:1])
    slack.click("alice", bot.answer(), "Help me say it")
    assert latest(bot).buttons.count("This one") == 1
    assert "boss" not in latest(bot).shown


def test_the_terminal_has_the_same_thread(cli):
    talk = cli("ask", QUANDARY, stdin=f"\n{SIGNED}\nt\ns\n\n2\na\n\n\n", tty=True)
    steps = [Notice.TURNS_ON, SIGNED, "A their_side", f"A draft on “{OPTIONS[1]}”", POOL[2].text]
    assert [talk.out.index(step) for step in steps] == sorted(
        talk.out.index(step) for step in steps
    )
    assert talk.out.count(Notice.CAUTION) == 2 * len(steps)
    (exported,) = cli("export").rows
    assert [turn["text"] for turn in exported["later"]] == [SIGNED, "", "", ""]
    (more,) = cli("ask", "--json", "--case", exported["case"], "What if he asks?").rows
    assert (more["case"], "What if he asks?" in more["message"]) == (exported["case"], True)
    assert cli("ask", "--case", "nothing", "Why?").status == 1
