"""Stores each worker's heartbeat as a counter, so that the workers' clocks need not agree."""

from collections.abc import Collection

import sqlalchemy as sa

from bot.store.database import upsert
from bot.store.tables import replicas


def beat(db: sa.Connection, workspace: str, replica: str) -> dict[str, int]:
    """Record a heartbeat for the replica, and return every replica's count."""
    insert = upsert(db, replicas).values(id=replica, workspace=workspace, beats=0)
    db.execute(
        insert.on_conflict_do_update(index_elements=["id"], set_={"beats": replicas.c.beats + 1})
    )
    return {row.id: row.beats for row in db.execute(sa.select(replicas))}


def drop(db: sa.Connection, gone: Collection[str]) -> None:
    db.execute(sa.delete(replicas).where(replicas.c.id.in_(gone)))
