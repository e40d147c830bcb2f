"""The preselected answer is written while the asker reads the card."""

import itertools
import threading

import pytest

from bot.jobs.prefetch import AnswerPrefetch
from tests.bot.test_slack_privacy import MARKED, eraser
from tests.fakes import POOL, FakeModels


@pytest.fixture
def models():
    made = FakeModels()
    made.works_ahead = True
    return made


def test_it_is_shown_only_once_approved_and_is_not_written_again(bot, slack, models):
    card = bot.ask()
    assert models.adviser.stopped.wait(30)
    assert "Think of this" not in bot.shown("alice")
    slack.click("alice", card, "Approve")
    assert (bot.shown("alice").count("Think of this"), models.adviser.answers) == (2, 1)


def test_other_principles_get_an_answer_of_their_own(bot, slack, models):
    card = bot.ask()
    slack.tick("alice", card, "Use 1")
    slack.click("alice", card, "Approve")
    assert [p.text in bot.shown("alice") for p in POOL[:2]] == [False, True]


def test_it_stops_after_the_paragraph_in_hand_and_can_go_on_later():
    ahead, started = AnswerPrefetch(), threading.Event()

    def endless():
        for number in itertools.count(1):
            started.set()
            written.append(number)
            yield number

    written = []
    ahead.start("key", endless())
    assert started.wait(30)
    assert ahead.take("another") is None
    count = len(written)
    assert list(itertools.islice(ahead.take("key"), count + 2)) == list(range(1, count + 3))
    assert len(written) == count + 2


def test_it_is_dropped_with_its_case(bot, slack, models, home):
    card = bot.ask(text=MARKED)
    assert models.adviser.stopped.wait(30)
    slack.click("alice", card, "Delete")
    bot.idle()
    assert eraser(bot, home) == set()
