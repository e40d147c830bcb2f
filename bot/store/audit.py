"""The audit log. It names moderators and items, but never an asker, and holds no user text."""

from collections.abc import Iterator
from datetime import UTC, datetime

import sqlalchemy as sa

from bot.conversation.effects import Record
from bot.store.database import upsert
from bot.store.tables import audit, tallies

COLUMNS = ("at", "workspace", "act", "item", "moderator", "category")


def add(db: sa.Connection, workspace: str, record: Record, now: float) -> None:
    category = record.category.value if record.category else ""
    values = (now, workspace, record.act.value, record.item, record.moderator, category)
    db.execute(sa.insert(audit).values(dict(zip(COLUMNS, values, strict=True))))
    tally(db, workspace, record.act.value, 1)


def entries(db: sa.Connection) -> Iterator[dict[str, str]]:
    for row in db.execute(sa.select(*audit.c[COLUMNS]).order_by(audit.c.id)):
        at = datetime.fromtimestamp(row.at, UTC).isoformat(timespec="seconds")
        yield {**row._asdict(), "at": at}


def tally(db: sa.Connection, workspace: str, name: str, change: int) -> None:
    """Add `change` to the workspace's running count of this name."""
    insert = upsert(db, tallies).values(workspace=workspace, name=name, total=change)
    added = {"total": tallies.c.total + change}
    db.execute(insert.on_conflict_do_update(index_elements=["workspace", "name"], set_=added))


def totals(db: sa.Connection, workspace: str) -> dict[str, int]:
    """Return the workspace's running counts, by name."""
    rows = db.execute(sa.select(tallies).filter_by(workspace=workspace))
    return {row.name: row.total for row in rows}
