"""Stores a burst of events as Slack sent them, until a job has processed them."""

import json
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from bot.store.database import PADDING
from bot.store.tables import inbox


def add(db: sa.Connection, workspace: str, key: str, events: Sequence[dict[str, Any]]) -> None:
    db.execute(
        sa.insert(inbox), {"workspace": workspace, "id": key, "body": PADDING + json.dumps(events)}
    )


def load(db: sa.Connection, key: str) -> list[dict[str, Any]]:
    return list(json.loads(db.scalar(sa.select(inbox.c.body).filter_by(id=key)) or "[]"))


def keys(db: sa.Connection) -> set[str]:
    return set(db.scalars(sa.select(inbox.c.id)))


def remove(db: sa.Connection, key: str) -> None:
    db.execute(sa.delete(inbox).filter_by(id=key))
