"""Prompts that take the place of Slack's buttons, at a card and after an answer."""

import re
import secrets
from contextlib import suppress

from bot.conversation.case import TERMINAL, Case, Remark, Status, Turn
from bot.conversation.events import Event, FollowedUp, Move, Moved
from bot.conversation.thread import onward, takes_replies
from bot.screens.asker import turn_screen
from bot.screens.notice_builder import NoticeBuilder
from bot.screens.notices import Label, Notice
from bot.terminal.batch import argument
from bot.terminal.output import confirmed, note, prompt, render
from chains.interface import Purpose
from inference.errors import QuandaryError

_CARD = (
    "\nEnter approves those marked. Or type their numbers, o for others, w to write your own, "
    "c to cancel:"
)
_OPTIONS = "\nType its number, or c to cancel:"
_KEYS = {Move.ADD: "a", Move.THEIR_SIDE: "t", Move.SAY: "s", Move.AGAIN: "o"}


def moved(turn: Turn, move: Move, numbers: list[int] | None = None, text: str = "") -> Moved:
    """Return the event for a move on this turn.

    `numbers` are the offers to tick, counted from 1.
    """
    ticks = {n: n + 1 in numbers for n in range(len(turn.offers))} if numbers else {}
    return Moved(turn.number, turn.revision, TERMINAL, move, ticks, text)


def awaits_asker(turn: Turn) -> bool:
    """Return whether the turn is a card or a request for consent, which a prompt answers."""
    return turn.remark is Remark.HOSTED or (turn.status is Status.CHOOSING and not turn.paused)


def choose(builder: NoticeBuilder, case: Case, turn: Turn) -> Moved:
    """Show a card, and return the move that the asker types."""
    note(f"\n{render(turn_screen(builder, case, turn), TERMINAL)}")
    picking = turn.purpose is Purpose.DRAFT
    with suppress(EOFError):
        while (reply := prompt(_OPTIONS if picking else _CARD).lower()) not in ("c", "cancel"):
            numbers = [int(number) for number in re.findall("[0-9]{1,3}", reply)]
            valid = re.fullmatch("[0-9, ]*", reply) and all(
                0 < n <= len(turn.offers) for n in numbers
            )
            if picking:
                if valid and len(numbers) == 1:
                    return moved(turn, Move.PICK, numbers)
            elif reply in ("o", "others"):
                return moved(turn, Move.OTHERS)
            elif reply in ("w", "write"):
                return moved(turn, Move.OWN, text=argument(prompt("Your principle:")))
            elif valid:
                return moved(turn, Move.APPROVE, numbers)
    return moved(turn, Move.CANCEL)


def confirm_host(builder: NoticeBuilder, host: str, *, agreed: bool) -> None:
    """Raise an error unless the asker agrees, by --send or when asked, to send a case to a host."""
    where = builder.say(Notice.HOSTED_AT, host=builder.host(host)).read_by(TERMINAL)
    if not agreed and not confirmed(f"{Notice.HOSTED} {where}"):
        raise QuandaryError(
            f"This case was not sent to the language model at {host}. To agree to that, add --send."
        )


def go_on(case: Case) -> Event | None:
    """Prompt for a follow-up and return its event, or None if the conversation is over."""
    if not takes_replies(case) or not any(turn.paragraphs for turn in case.turns):
        return None
    ways = {_KEYS[move]: moved(turn, move) for turn in case.turns for move in onward(case, turn)}
    offered = "".join(f"{key}: {Label[way.move.name]} · " for key, way in ways.items())
    with suppress(EOFError):
        while reply := prompt(f"Tell me more, or ask what if. ({offered}Enter: finish)\n>"):
            if len(reply) > 1:
                return FollowedUp(TERMINAL, secrets.token_hex(8), argument(reply))
            if reply.lower() in ways:
                return ways[reply.lower()]
    return None
