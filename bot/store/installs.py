"""Tracks which workspace the database serves, and which workspaces have removed the app."""

import sqlalchemy as sa

from bot.conversation.case import TERMINAL
from bot.store import tables
from bot.store.database import upsert
from bot.store.tables import informed, uninstalls


def another(db: sa.Connection, workspace: str) -> str | None:
    """Return a different Slack workspace that uses this database and has not uninstalled."""
    where = informed.c.workspace
    others = where.not_in([workspace, TERMINAL]) & where.not_in(sa.select(uninstalls.c.workspace))
    found: str | None = db.scalar(sa.select(where).where(others).limit(1))
    return found


def note_uninstall(db: sa.Connection, workspace: str, now: float) -> None:
    db.execute(upsert(db, uninstalls).values(workspace=workspace, at=now).on_conflict_do_nothing())


def note_install(db: sa.Connection, workspace: str) -> None:
    """Cancel any recorded uninstall of the workspace."""
    db.execute(sa.delete(uninstalls).filter_by(workspace=workspace))


def uninstalled(db: sa.Connection, before: float) -> list[str]:
    return list(db.scalars(sa.select(uninstalls.c.workspace).where(uninstalls.c.at <= before)))


def purge(db: sa.Connection, workspace: str) -> None:
    """Delete the workspace's rows from every table."""
    for table in tables.metadata.sorted_tables:
        db.execute(sa.delete(table).filter_by(workspace=workspace))
