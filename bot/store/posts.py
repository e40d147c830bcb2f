"""Records where the bot's Slack messages are, so that it can update and delete them."""

from dataclasses import asdict, dataclass, fields

import sqlalchemy as sa

from bot.store.tables import posts


@dataclass(frozen=True)
class Post:
    channel: str
    ts: str  # empty for an ephemeral message, which cannot be changed
    reader: str  # empty if more than one person can read it
    digest: str = ""  # identifies what the message shows now


def of_case(db: sa.Connection, case_id: str) -> dict[str, Post]:
    """Return the case's posts, by slot."""
    columns = [posts.c[field.name] for field in fields(Post)]
    rows = db.execute(sa.select(posts.c.slot, *columns).filter_by(case_id=case_id))
    return {slot: Post(*values) for slot, *values in rows}


def holder(db: sa.Connection, case_id: str, slot: str) -> str | None:
    """Return the Slack timestamp of the message in the case's slot, if there is one."""
    ts: str | None = db.scalar(sa.select(posts.c.ts).filter_by(case_id=case_id, slot=slot))
    return ts


def save(db: sa.Connection, workspace: str, case_id: str, slot: str, post: Post | None) -> None:
    """Replace the post in the case's slot, or empty the slot if `post` is None."""
    db.execute(sa.delete(posts).filter_by(case_id=case_id, slot=slot))
    if post:
        row = {"workspace": workspace, "case_id": case_id, "slot": slot, **asdict(post)}
        db.execute(sa.insert(posts).values(row))
