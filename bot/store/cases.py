"""Stores each case as one JSON document."""

from collections.abc import Collection

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.conversation.case import REFERRALS, Case, Place, Status
from bot.store.database import PADDING, upsert
from bot.store.tables import cases, posts

_JSON = TypeAdapter(Case)
_LIVE = cases.c.deleted_at.is_(None)


def load(db: sa.Connection, case_id: str) -> Case | None:
    body = db.scalar(sa.select(cases.c.body).where(cases.c.id == case_id))
    return None if body is None else _JSON.validate_json(body)


def load_all(db: sa.Connection, case_ids: Collection[str]) -> list[Case]:
    return _newest_first(db, sa.select(cases.c.body).where(cases.c.id.in_(list(case_ids))))


def near(db: sa.Connection, asker: str, place: Place, root: str) -> list[Case]:
    """Return the asker's live cases that belong to the place's thread, newest first.

    A case belongs if its id is `root`, if one of its posts starts the thread, or if it was asked
    inside the thread.
    """
    theirs = sa.select(cases.c.body).filter_by(workspace=place.workspace, asker=asker).where(_LIVE)
    posted = sa.exists().where(
        posts.c.case_id == cases.c.id, posts.c.channel == place.channel, posts.c.ts == place.thread
    )
    inside = cases.c.body.contains(f'"channel":"{place.channel}","thread":"{place.thread}"')
    return _newest_first(db, theirs.where((cases.c.id == root) | posted | inside))


def referred(db: sa.Connection, case: Case) -> list[Case]:
    """Return the cases by this case's author in which a turn shows help lines."""
    return _by_author(db, case, [f'"remark":"{remark}"' for remark in REFERRALS])


def untriaged(db: sa.Connection, case: Case) -> list[Case]:
    """Return the cases by this case's author in which a turn has not got past triage."""
    return _by_author(db, case, [f'"status":"{Status.TRIAGING}"'])


def save(db: sa.Connection, case: Case, now: float) -> None:
    changing = {
        "body": PADDING + _JSON.dump_json(case).decode(),
        "deleted_at": now if case.deleted else None,
    }
    insert = upsert(db, cases).values(
        id=case.id,
        workspace=case.place.workspace,
        asker=case.asker,
        asked_at=case.asked_at,
        **changing,
    )
    db.execute(insert.on_conflict_do_update(index_elements=["id"], set_=changing))


def asked_by(db: sa.Connection, workspace: str, asker: str, limit: int | None = None) -> list[Case]:
    """Return the asker's live cases, newest first."""
    query = sa.select(cases.c.body).filter_by(workspace=workspace, asker=asker).where(_LIVE)
    return _newest_first(db, query.limit(limit))


def workspaces(db: sa.Connection, asked_before: float | None = None) -> dict[str, str]:
    """Return the workspace of each live case, by case id."""
    query = sa.select(cases.c.id, cases.c.workspace).where(_LIVE)
    if asked_before is not None:
        query = query.where(cases.c.asked_at <= asked_before)
    return {row.id: row.workspace for row in db.execute(query)}


def still_posted(db: sa.Connection) -> list[str]:
    """Return the ids of deleted cases whose Slack messages have not been removed yet."""
    query = sa.select(cases.c.id).where(~_LIVE, sa.exists().where(posts.c.case_id == cases.c.id))
    return list(db.scalars(query))


def drop_deleted(db: sa.Connection, before: float) -> None:
    """Remove the rows of cases that were deleted by `before` and have no messages left."""
    posted = sa.exists().where(posts.c.case_id == cases.c.id)
    db.execute(sa.delete(cases).where(cases.c.deleted_at <= before, ~posted))


def _by_author(db: sa.Connection, case: Case, fragments: list[str]) -> list[Case]:
    """Return the author's cases whose JSON holds any of the fragments."""
    query = sa.select(cases.c.body).filter_by(workspace=case.place.workspace, asker=case.asker)
    if case.alias == case.id and len(case.turns) == 1:
        # A line of a batch has no earlier cases, so skip the slow search of all the other lines.
        query = query.filter_by(id=case.id)
    found = _newest_first(db, query.where(_LIVE, sa.or_(*map(cases.c.body.contains, fragments))))
    return [one for one in found if one.person == case.person]


def _newest_first(db: sa.Connection, bodies: sa.Select[str]) -> list[Case]:
    return list(map(_JSON.validate_json, db.scalars(bodies.order_by(cases.c.asked_at.desc()))))
