"""A retired principle is neither offered nor argued from, even in an older case."""

import pytest

from bot.screens.notices import Label, Notice
from bot.store import retired
from tests.bot.test_slack_thread import latest
from tests.fakes import BAD, POOL, QUANDARY


def retire(bot, *principles):
    with bot.server.case_service.database.writing("test") as db:
        for principle in principles:
            retired.add(db, "T", principle.text, 0)


def test_add_a_perspective_leaves_it_out(bot, slack):
    answer = bot.answer()
    retire(bot, POOL[2])
    slack.click("alice", answer, Label.ADD)
    card = latest(bot)
    assert [p.text in card.shown for p in POOL[2:4]] == [False, True]
    slack.click("alice", card, "Approve")
    assert f"Think of this: {POOL[3].text}" in latest(bot).shown


def test_write_again_leaves_it_out(bot, slack, models):
    models.adviser.script = {1: BAD}
    bot.answer()
    slack.click("mia", bot.review(bot.share()), Label.RETIRE, nth=0)
    slack.click("mia", slack.modal("mia"), Label.REWRITE)
    shown = bot.shown("alice")
    assert [p.text in shown for p in POOL[:2]] == [False, True]
    assert all(words in shown for words in (Notice.TURNS_ON, Notice.PRINCIPLE_RETIRED))


@pytest.mark.parametrize("ahead", [False, True])
def test_approving_an_old_card_leaves_it_out(bot, slack, models, ahead):
    models.works_ahead = ahead
    card = bot.ask()
    assert not ahead or models.adviser.stopped.wait(30)
    retire(bot, POOL[0])
    slack.click("alice", card, "Approve")
    assert [f"Think of this: {p.text}" in bot.shown("alice") for p in POOL[:2]] == [False, True]


def test_an_answer_with_no_principle_left_becomes_a_new_card(bot, slack, models):
    card = bot.ask()
    retire(bot, *POOL[:2])
    slack.click("alice", card, "Approve")
    shown = bot.shown("alice")
    assert (Notice.CARD in shown, models.adviser.answers) == (True, 0)
    assert not any(p.text in shown for p in POOL[:2])


def test_an_answer_that_is_being_written_starts_again_without_it(bot, slack, models):
    models.adviser.pause_before = 1
    slack.click("alice", bot.ask(), "Approve")
    assert models.adviser.paused.wait(30)
    retire(bot, POOL[1])
    models.adviser.resume.set()
    shown = bot.shown("alice")
    assert [p.text in shown for p in POOL[:2]] == [True, False]
    assert Notice.TURNS_ON in shown


def test_the_terminals_rewrite_leaves_it_out(cli, models):
    models.adviser.script = {1: BAD}
    first, second = (cli("ask", "--yes", "--json", QUANDARY).rows[0]["case"] for _ in range(2))
    cli("review", "retire", first, "1")
    rewritten = cli("review", "rewrite", first).out
    assert [p.text in rewritten for p in POOL[:2]] == [False, True]
    cli("review", "retire", second, "2")
    assert "Reject it" in cli("review", "rewrite", second).err
