"""Stores the time of each person's latest crisis for 24 hours, with no text."""

import sqlalchemy as sa

from bot.conversation.events import Crisis
from bot.store.database import upsert
from bot.store.tables import crises

PERIOD = 24 * 3600


def start(db: sa.Connection, workspace: str, person: str, now: float) -> None:
    """Restart the person's crisis period, even if they had said that they were safe."""
    fresh = {"at": now, "safe": False}
    insert = upsert(db, crises).values(workspace=workspace, person=person, **fresh)
    db.execute(insert.on_conflict_do_update(index_elements=["workspace", "person"], set_=fresh))


def mark_safe(db: sa.Connection, workspace: str, person: str) -> None:
    db.execute(sa.update(crises).filter_by(workspace=workspace, person=person).values(safe=True))


def state(db: sa.Connection, workspace: str, person: str, now: float) -> Crisis:
    theirs = sa.select(crises.c.safe).filter_by(workspace=workspace, person=person)
    safe = db.scalar(theirs.where(crises.c.at > now - PERIOD))
    return Crisis.NONE if safe is None else Crisis.SAFE if safe else Crisis.ACTIVE


def drop_old(db: sa.Connection, now: float) -> None:
    db.execute(sa.delete(crises).where(crises.c.at <= now - PERIOD))
