"""Stores the principles that moderators have retired from use.

There is only one index, so a principle is retired in every workspace.
"""

import hashlib

import sqlalchemy as sa

from bot.store.database import upsert
from bot.store.tables import retired


def key(principle: str) -> str:
    return hashlib.sha256(principle.encode()).hexdigest()[:12]


def add(db: sa.Connection, workspace: str, principle: str, now: float) -> None:
    row = {"workspace": workspace, "id": key(principle), "principle": principle, "at": now}
    db.execute(upsert(db, retired).values(row).on_conflict_do_nothing())


def remove(db: sa.Connection, principle_key: str) -> bool:
    """Restore a retired principle, and return whether the key was found."""
    return bool(db.execute(sa.delete(retired).filter_by(id=principle_key)).rowcount)


def listed(db: sa.Connection, limit: int | None = None) -> dict[str, str]:
    """Return the retired principles by key, most recently retired first."""
    rows = db.execute(sa.select(retired).order_by(retired.c.at.desc()).limit(limit))
    return {row.id: row.principle for row in rows}
