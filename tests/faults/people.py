"""Someone who asks, presses what is offered, and never repeats a thing that was acked."""

import random
import time

from bot.screens.notices import Label, Notice
from tests.faults.model import TEMPTED

PATIENCE = 150


def converse(slack, number, counts):
    """Whether the conversation came to its end."""
    person, chance = f"p{number}x", random.Random(number)
    text = f"Should I tell my boss? {TEMPTED if chance.random() < 0.1 else ''}"
    asked, pressed = slack.dm(person, text), set()
    if chance.random() < 0.2:
        slack.redeliver(asked)
        counts["duplicate events"] += 1
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        for message in slack.bot_messages(person):
            if Label.HELPFUL in message.buttons or Notice.HELD in message.shown:
                counts["held" if Notice.HELD in message.shown else "answered"] += 1
                return True
            button = next(
                (b for b in (Label.SEND, Label.RESUME, Label.APPROVE) if b in message.buttons), ""
            )
            if (
                button
                and str(message.blocks) not in pressed
                and slack.click(person, message, button).acked
            ):
                pressed.add(str(message.blocks))
                counts["notices with a retry"] += button == Label.RESUME
                deadline = time.monotonic() + PATIENCE
                if chance.random() < 0.2:
                    slack.click(person, message, button)
                    counts["double clicks"] += 1
        time.sleep(0.2)
    return False


def duplicates(slack, number):
    """Cards and answers beyond the one that a conversation has."""
    messages = slack.bot_messages(f"p{number}x")
    return max(0, sum(Notice.CAUTION in m.shown or Notice.CARD in m.shown for m in messages) - 1)
