"""Forwarded and quoted messages, in the shapes in which Slack sends them."""

from dataclasses import replace

import pytest

from bot.screens.notices import Notice
from bot.slack.payloads import Install, read
from tests.fakes import QUANDARY

INSTALL = Install("T1", "UBOT")
PREVIEW = {"from_url": "https://news.example/a", "title": "News", "text": "A CRISIS abroad"}


def forward(text="", **more):
    shared = {"is_share": True, "is_msg_unfurl": True, "author_name": "Bob", "text": text}
    return shared | {"fallback": f"[May 3rd, 2026 9:14 AM] bob: {text}"} | more


def rich(*elements, kind="rich_text_section"):
    parts = [{"type": "text", "text": e} if isinstance(e, str) else e for e in elements]
    return [{"type": "rich_text", "elements": [{"type": kind, "elements": parts}]}]


def heard(**message):
    event = {"type": "message", "channel_type": "im", "channel": "D1", "user": "U1", "ts": "1.0"}
    return read({"event": event | message}, INSTALL).event.text


def deliver(slack, first, event):
    """Send `event` in the envelope of an earlier delivery."""
    payload = first.payload | {"event": event, "event_id": f"Ev{len(slack.deliveries)}x"}
    slack.redeliver(replace(first, payload=payload), attempt=0)
    slack.settle()


def attach_later(slack, attachment):
    """Add an attachment to the first message, as Slack does when it has fetched a preview."""
    first = slack.deliveries[0]
    old = first.payload["event"]
    change = {
        "type": "message",
        "subtype": "message_changed",
        "channel": old["channel"],
        "channel_type": "im",
        "ts": slack.workspace.new_ts(),
        "previous_message": old,
        "message": old | {"attachments": [attachment]},
    }
    deliver(slack, first, change)


@pytest.mark.parametrize(
    "attachment",
    [
        forward("I quit &amp; left, <@U9>"),
        {"is_msg_unfurl": True, "text": "I quit &amp; left, <@U9>"},
        forward(fallback="[May 3rd, 2026 9:14 AM] bob: I quit &amp; left, <@U9>"),
        forward("I quit…", blocks=rich("I quit & left, ", {"type": "user", "user_id": "U9"})),
        forward(message_blocks=[{"message": {"blocks": rich("I quit & left, someone")}}]),
        forward(attachments=[forward("I quit &amp; left, <@U9>"), PREVIEW]),
        forward(blocks=[{"type": "section", "text": {"text": "I quit &amp; left, <@U9>"}}]),
    ],
)
def test_a_forwarded_message_is_read_as_a_quotation_that_names_nobody(attachment):
    quotation = "Forwarded message:\n> I quit & left, someone"
    assert heard(text="What now?", attachments=[attachment]) == f"What now?\n{quotation}"
    assert heard(text="", attachments=[PREVIEW, attachment]) == quotation


def test_every_line_of_every_forwarded_message_is_marked():
    assert heard(text="", attachments=[forward("One\nTwo"), forward("Three")]) == (
        "Forwarded message:\n> One\n> Two\nForwarded message:\n> Three"
    )


def test_a_quotation_is_read_from_the_blocks_of_a_message_with_no_text():
    blocks = rich("He wrote:") + rich("a < b\nso pay", kind="rich_text_quote")
    assert heard(text="", blocks=blocks) == "He wrote:\n> a < b\n> so pay"


@pytest.mark.parametrize("channel", [None, "general"])
@pytest.mark.parametrize("caption", ["", "what should I do about this?"])
def test_danger_in_a_forwarded_message_gets_help(bot, slack, channel, caption):
    slack.say("alice", channel, "help", mention=bool(channel))
    first = slack.deliveries[0]
    said = first.payload["event"]
    new = {"text": said["text"].replace("help", caption), "ts": slack.workspace.new_ts()}
    if channel:
        new["thread_ts"] = said["ts"]
    deliver(slack, first, said | new | {"attachments": [forward("CRISIS")]})
    slack.wait_for_message("alice", Notice.CRISIS)


def test_a_linked_message_is_read_when_slack_attaches_it(bot, slack):
    bot.ask(text=f"{QUANDARY} https://acme.slack.com/archives/C1/p1")
    attach_later(slack, {"is_msg_unfurl": True, "text": "CRISIS"})
    slack.wait_for_message("alice", Notice.CRISIS)


def test_the_preview_of_a_web_page_leaves_the_card_as_it_is(bot, slack):
    card = bot.ask(text=f"{QUANDARY} https://news.example/a")
    attach_later(slack, PREVIEW)
    assert Notice.CRISIS not in bot.shown("alice")
    slack.click("alice", card, "Approve")
    slack.wait_for_message("alice", Notice.TURNS_ON)
