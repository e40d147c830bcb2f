"""Adds the time of each person's latest crisis, and the model host each case may be sent to."""

import json
from collections import defaultdict
from time import time as now

import sqlalchemy as sa
from alembic import op

from bot.store.migrations.columns import key, texts, time

revision = "3"
down_revision = "2"

_DAY = 24 * 3600
_TERMINAL = "terminal"
_cases = sa.table("cases", *map(sa.column, ("id", "workspace", "asker", "deleted_at", "body")))
_informed = sa.table("informed", *map(sa.column, ("workspace", "person", "terms")))


def upgrade() -> None:
    crises = op.create_table(
        "crises",
        *texts("workspace", "person"),
        time("at"),
        sa.Column("safe", sa.Boolean, nullable=False),
        key("workspace", "person"),
    )
    db = op.get_bind()
    for (workspace, person), at in _recent_crises(db).items():
        db.execute(crises.insert().values(workspace=workspace, person=person, at=at, safe=False))
    _record_hosts(db)


def _recent_crises(db: sa.Connection) -> dict[tuple[str, str], float]:
    """Return when each person in Slack was last given crisis lines, if within a day.

    The terminal's cases are left out, because nothing says which of them came from a batch.
    """
    latest: dict[tuple[str, str], float] = {}
    referred = sa.select(_cases).where(_cases.c.body.contains('"remark":"crisis"'))
    for row in db.execute(referred.where(_cases.c.workspace != _TERMINAL)):
        case, who = json.loads(row.body), (row.workspace, row.asker)
        for turn in (turn for turn in case["turns"] if turn["remark"] == "crisis"):
            sent = float(turn.get("message") or 0)  # Slack's id for a message is its time
            at = max(case["asked_at"], case["edited_at"], turn.get("edited_at", 0), sent)
            latest[who] = max(at, latest.get(who, 0))
    return {who: at for who, at in latest.items() if at > now() - _DAY}


def _record_hosts(db: sa.Connection) -> None:
    """Record each case's model host where it is certain.

    For any other case, the asker must agree before it is sent. Each question recorded the host then
    in use in `informed`. So if a person has only ever had one host, every case of theirs that
    reached the model was asked under that host.
    """
    hosts: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for row in db.execute(sa.select(_informed)):
        hosts[row.workspace, row.person].add(row.terms.partition(" ")[2])
    for (workspace, person), (host, *others) in hosts.items():
        if others or not host:
            continue
        theirs = sa.select(_cases.c.id).filter_by(workspace=workspace, asker=person)
        for case_id in db.scalars(theirs.where(_cases.c.deleted_at.is_(None))).all():
            body = db.execute(sa.select(_cases.c.body).filter_by(id=case_id)).scalar_one()
            if json.loads(body).get("framing"):
                # Edit the JSON as text, to keep its padding and its layout.
                body = body.replace("{", f'{{"host":{json.dumps(host)},', 1)
                db.execute(sa.update(_cases).filter_by(id=case_id).values(body=body))
