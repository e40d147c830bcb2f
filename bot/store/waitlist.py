"""Who is waiting for the language model. The queue takes them in this same order."""

import sqlalchemy as sa

from bot.store.tables import line

SPACING = 30  # seconds that a person's next job stands back from their last
MILESTONES = (1, 4, 10, 50)  # Slack allows too few updates to tell everyone of every step


def join(
    db: sa.Connection, workspace: str, person: str, case: str, revision: int, now: float
) -> float:
    """When the job is due. Someone with many jobs lets other people's in between."""
    last = db.scalar(
        sa.select(sa.func.max(line.c.due)).filter_by(workspace=workspace, person=person)
    )
    due = now if last is None else max(now, last + SPACING)
    row = {"workspace": workspace, "person": person, "case_id": case, "revision": revision}
    db.execute(sa.insert(line).values(**row, due=due))
    return due


def leave(db: sa.Connection, case_id: str, revision: int) -> list[tuple[str, str, str]]:
    """The workspace, person and case of those whose new place is worth telling them."""
    if not db.execute(sa.delete(line).filter_by(case_id=case_id, revision=revision)).rowcount:
        return []
    front = db.execute(sa.select(line).order_by(line.c.due).limit(max(MILESTONES)))
    return [(r.workspace, r.person, r.case_id) for n, r in enumerate(front, 1) if n in MILESTONES]


def places(db: sa.Connection, case_id: str) -> dict[int, int]:
    """Of the case's waiting jobs, by revision."""
    others = line.alias()
    ahead = sa.select(sa.func.count()).where(others.c.due < line.c.due).scalar_subquery()
    rows = db.execute(sa.select(line.c.revision, ahead).where(line.c.case_id == case_id))
    return {revision: count + 1 for revision, count in rows}


def length(db: sa.Connection) -> int:
    return db.scalar(sa.select(sa.func.count()).select_from(line)) or 0
