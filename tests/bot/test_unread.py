"""Text that is too long is not kept, and a file is not silently ignored."""

import json

import pytest

from bot.conversation.case import MAX_QUANDARY
from bot.fake_slack import payloads
from bot.screens.notices import Label, Notice
from tests.bot.test_slack_privacy import MARKER, eraser
from tests.bot.test_slack_thread import latest
from tests.fakes import QUANDARY

LONG = f"{MARKER} " * (MAX_QUANDARY // len(MARKER))
FILES = {"files": [{"id": "F1", "name": "note.png", "user_team": "T0HOME"}]}


def test_a_refused_question_or_follow_up_is_not_kept(bot, slack, models, home):
    answer = bot.answer()
    slack.reply("alice", answer, LONG[:4000])
    assert "3,000" in latest(bot).shown
    slack.command("alice", f"/quandary {LONG}")
    assert "12,000" in latest(bot).shown
    models.triage.error = RuntimeError()
    slack.dm("alice", LONG)
    assert "12,000" in latest(bot).shown
    models.triage.error = None
    for text in (f"{LONG} CRISIS {LONG}", LONG):
        slack.dm("alice", text)
        assert Label.SAFE in latest(bot).buttons
    slack.open_home("alice")
    slack.dm("alice", "export")
    bot.idle()
    assert eraser(bot, home) == set()


def test_an_enormous_batch_line_does_not_grow_the_database(cli, home):
    huge = LONG * 250  # over 3 MB, but not so long that the line is skipped unread
    lines = "\n".join(json.dumps({"text": text}) for text in (huge, f"{huge} CRISIS", QUANDARY))
    outcome = cli("ask", "--yes", "--batch", "-", stdin=lines)
    assert [row["status"] for row in outcome.rows] == ["declined", "referred", "answered"]
    assert "12,000" in outcome.rows[0]["error"]
    assert "up to 300" in cli("ask", QUANDARY, "--principle", huge).err
    assert "3,000" in cli("ask", "--case", outcome.rows[2]["case"], huge).err
    stored = b"".join(path.read_bytes() for path in home.iterdir())
    assert MARKER.encode() not in stored
    assert len(stored) < len(huge) / 10


@pytest.fixture
def attach(monkeypatch):
    """Return a function that adds fields to each message that people send from then on."""
    plain = payloads.message_json

    def add(fields):
        monkeypatch.setattr(payloads, "message_json", lambda *args: plain(*args) | fields)

    return add


def test_the_bot_says_when_it_has_not_read_a_file(bot, slack, attach):
    plain = bot.answer()
    assert Notice.UNREAD_FILE not in plain.shown
    attach(FILES)
    assert Notice.UNREAD_FILE in bot.answer(channel="general").shown
    slack.reply("alice", plain, "Here is his letter")
    assert Notice.UNREAD_FILE in latest(bot).shown
    for text, notice in [(QUANDARY, Notice.CARD), ("", Notice.EMPTY), ("CRISIS", Notice.CRISIS)]:
        slack.dm("alice", text)
        assert all(words in latest(bot).shown for words in (notice, Notice.UNREAD_FILE))

    attach({"attachments": [{"is_share": True, "text": "Look at this", **FILES}]})
    assert Notice.UNREAD_FILE in bot.ask("bob").shown
