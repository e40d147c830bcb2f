"""The waitlist for the language model. The job queue runs the jobs in the same order."""

import sqlalchemy as sa

from bot.store.tables import line

SPACING = 30  # the minimum seconds between the due times of one person's waiting jobs
MILESTONES = (1, 4, 10, 50)  # the places to announce; Slack allows too few updates for all


def join(
    db: sa.Connection, workspace: str, person: str, case: str, revision: int, now: float
) -> float:
    """Add a job to the waitlist, and return its due time, which decides its place.

    One person's jobs are spaced apart, so that other people's jobs can run between them.
    """
    last = db.scalar(
        sa.select(sa.func.max(line.c.due)).filter_by(workspace=workspace, person=person)
    )
    due = now if last is None else max(now, last + SPACING)
    row = {"workspace": workspace, "person": person, "case_id": case, "revision": revision}
    db.execute(sa.insert(line).values(**row, due=due))
    return due


def leave(db: sa.Connection, case_id: str, revision: int) -> list[tuple[str, str, str]]:
    """Remove a job, and return the workspace, person and case of each job now at a milestone.

    Those askers should be told their new place. The list is empty if the job was not waiting.
    """
    if not db.execute(sa.delete(line).filter_by(case_id=case_id, revision=revision)).rowcount:
        return []
    front = db.execute(sa.select(line).order_by(line.c.due).limit(max(MILESTONES)))
    return [(r.workspace, r.person, r.case_id) for n, r in enumerate(front, 1) if n in MILESTONES]


def places(db: sa.Connection, case_id: str) -> dict[int, int]:
    """Return the place of each of the case's waiting jobs, by revision, counting from 1."""
    others = line.alias()
    ahead = sa.select(sa.func.count()).where(others.c.due < line.c.due).scalar_subquery()
    rows = db.execute(sa.select(line.c.revision, ahead).where(line.c.case_id == case_id))
    return {revision: count + 1 for revision, count in rows}


def length(db: sa.Connection) -> int:
    return db.scalar(sa.select(sa.func.count()).select_from(line)) or 0
