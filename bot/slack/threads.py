"""Decides whether a message in a thread belongs to an existing case."""

from dataclasses import replace

from bot.conversation.events import Asked, Event, FollowedUp
from bot.conversation.thread import takes_replies
from bot.slack.payloads import Said, case_id
from bot.store import cases
from bot.store.database import Database


def routed(database: Database, said: Said) -> tuple[str, Event]:
    """Return the id of the message's case, and the event to submit to that case."""
    event, place = said.event, said.event.place
    if place.thread in ("", said.message):
        return said.case, event
    root = case_id(place.workspace, place.channel, place.thread)
    with database.reading() as db:
        near = [] if cases.load(db, said.case) else cases.near(db, event.user, place, root)
    for case in near:
        known = any(turn.message == said.message for turn in case.turns)
        # A private message about a channel's case must not be answered in the channel.
        if known or (takes_replies(case) and case.place.shared == place.shared):
            return case.id, _as_follow_up(said)
    if isinstance(event, Asked):
        event = replace(event, follows=tuple(case.id for case in near))
    return said.case, event


def _as_follow_up(said: Said) -> FollowedUp:
    event = said.event
    deleted = FollowedUp(event.user, said.message, None, event.place.thread)
    if not isinstance(event, Asked):
        return deleted
    return replace(
        deleted, text=event.text, edited_at=event.edited_at, unread_file=event.unread_file
    )
