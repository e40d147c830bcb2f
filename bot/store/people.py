"""Stores who has seen the privacy notice, and each person's requests for the rate limit."""

import math

import sqlalchemy as sa

from bot.settings import Settings
from bot.store.database import upsert
from bot.store.tables import informed, requests

HOUR = 3600


def inform(db: sa.Connection, workspace: str, person: str, settings: Settings) -> bool:
    """Record that the person has seen the current privacy notice, and return whether it is new."""
    terms = f"{settings.keep_days} {settings.model_url.host if settings.model_url else ''}"
    insert = upsert(db, informed).values(workspace=workspace, person=person, terms=terms)
    return db.scalar(insert.on_conflict_do_nothing().returning(informed.c.person)) is not None


def charge(db: sa.Connection, workspace: str, person: str, now: float) -> None:
    """Count one request against the person's hourly limit."""
    db.execute(sa.insert(requests).values(workspace=workspace, person=person, at=now))


def minutes_to_wait(db: sa.Connection, workspace: str, person: str, limit: int, now: float) -> int:
    """Return the minutes until the person is under their hourly limit, or 0 if they are now."""
    theirs = sa.select(requests.c.at).filter_by(workspace=workspace, person=person)
    oldest = db.scalar(theirs.order_by(requests.c.at.desc()).offset(limit - 1).limit(1))
    return 0 if oldest is None else max(0, math.ceil((oldest + HOUR - now) / 60))


def drop_old_requests(db: sa.Connection, now: float) -> None:
    db.execute(sa.delete(requests).where(requests.c.at <= now - HOUR))
