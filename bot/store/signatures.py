"""Records Slack's request signatures, so that each is accepted only once.

A signature is otherwise valid for five minutes, however often it is sent.
"""

import sqlalchemy as sa

from bot.store.database import upsert
from bot.store.tables import signatures

KEPT_SECONDS = 15 * 60


def spend(db: sa.Connection, workspace: str, signature: str, now: float) -> bool:
    """Record the signature as used, and return whether this is its first use."""
    insert = upsert(db, signatures).values(workspace=workspace, signature=signature, at=now)
    return db.scalar(insert.on_conflict_do_nothing().returning(signatures.c.at)) is not None


def drop_old(db: sa.Connection, now: float) -> None:
    db.execute(sa.delete(signatures).where(signatures.c.at <= now - KEPT_SECONDS))
