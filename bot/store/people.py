"""What is kept about a person apart from their cases."""

import math

import sqlalchemy as sa

from bot.settings import Settings
from bot.store.database import upsert
from bot.store.tables import informed, requests

HOUR = 3600


def inform(db: sa.Connection, workspace: str, person: str, settings: Settings) -> bool:
    """Notes that they have seen the privacy notice as it now stands, and says if that is new."""
    terms = f"{settings.keep_days} {settings.model_url.host if settings.model_url else ''}"
    insert = upsert(db, informed).values(workspace=workspace, person=person, terms=terms)
    return db.scalar(insert.on_conflict_do_nothing().returning(informed.c.person)) is not None


def charge(db: sa.Connection, workspace: str, person: str, now: float) -> None:
    db.execute(sa.insert(requests).values(workspace=workspace, person=person, at=now))


def minutes_to_wait(db: sa.Connection, workspace: str, person: str, limit: int, now: float) -> int:
    theirs = sa.select(requests.c.at).filter_by(workspace=workspace, person=person)
    oldest = db.scalar(theirs.order_by(requests.c.at.desc()).offset(limit - 1).limit(1))
    return 0 if oldest is None else max(0, math.ceil((oldest + HOUR - now) / 60))


def drop_old_requests(db: sa.Connection, now: float) -> None:
    db.execute(sa.delete(requests).where(requests.c.at <= now - HOUR))
