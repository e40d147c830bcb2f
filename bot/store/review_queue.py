"""The review queue, which lists the cases' waiting reviews and holds none of their text."""

from dataclasses import dataclass

import sqlalchemy as sa

from bot.conversation.case import OPERATOR, QUEUED, Case
from bot.store import audit
from bot.store.tables import queue
from moral.gate.verdict import Category

_SEVERITIES: list[Category | None] = [*Category, None]


@dataclass(frozen=True)
class Entry:
    case_id: str
    number: int
    category: Category | None
    queued_at: float

    @property
    def item(self) -> str:
        return f"{self.case_id}-{self.number}"


def update(db: sa.Connection, before: Case, after: Case) -> None:
    """Update the queue's rows and counts to match a change to a case."""
    old, new = _rows(before), _rows(after)
    if old == new:
        return
    db.execute(sa.delete(queue).filter_by(case_id=after.id))
    if new:
        db.execute(sa.insert(queue), new)
    changes: dict[str, int] = {}
    for rows, sign in ((old, -1), (new, 1)):
        for row in rows:
            name = _tally(str(row["reader"]))
            changes[name] = changes.get(name, 0) + sign
    for name, change in sorted(changes.items()):
        audit.tally(db, after.place.workspace, name, change)


def for_moderator(db: sa.Connection, workspace: str, reader: str, limit: int) -> list[Entry]:
    return _entries(db, sa.select(queue).filter_by(reader=reader, workspace=workspace).limit(limit))


def for_operator(db: sa.Connection) -> list[Entry]:
    return _entries(db, sa.select(queue).filter_by(reader=OPERATOR))


def length(totals: dict[str, int], reader: str) -> int:
    """Return how many items are waiting for the reader, given the result of `audit.totals`."""
    return totals.get(_tally(reader), 0)


def overdue(db: sa.Connection, remind_before: float, expire_before: float) -> dict[str, str]:
    """Return the workspace of each case with an item due a reminder or expiry, by case id."""
    unreminded = ~queue.c.reminded & (queue.c.queued_at <= remind_before)
    due = unreminded | (queue.c.queued_at <= expire_before)
    rows = db.execute(sa.select(queue).filter_by(reader=OPERATOR).where(due))
    return {row.case_id: row.workspace for row in rows}


def _tally(reader: str) -> str:
    return f"waiting for {reader}"


def _entries(db: sa.Connection, query: sa.Select[*tuple[object, ...]]) -> list[Entry]:
    rows = db.execute(query.order_by(queue.c.severity, queue.c.queued_at))
    return [Entry(r.case_id, r.number, _SEVERITIES[r.severity], r.queued_at) for r in rows]


def _rows(case: Case) -> list[dict[str, object]]:
    return [
        {
            "case_id": case.id,
            "number": review.number,
            "reader": reader,
            "workspace": case.place.workspace,
            "severity": _SEVERITIES.index(review.category),
            "queued_at": review.queued_at,
            "reminded": review.reminded,
        }
        for review in case.reviews
        if review.stage in QUEUED
        for reader in (OPERATOR, *review.readers)
    ]
