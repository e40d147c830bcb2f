"""Stores the organisation's policy documents in the database, so that every replica has them."""

from collections.abc import Sequence

import sqlalchemy as sa
from pydantic import TypeAdapter

from bot.store.tables import EVERYWHERE, policies
from index.policy.clauses import Document

_JSON = TypeAdapter(Document)
_ORDER = (policies.c.collection, policies.c.name)


def stamp(db: sa.Connection) -> list[tuple[object, ...]]:
    """Return a value that changes whenever a document is added, replaced or removed."""
    return [tuple(row) for row in db.execute(sa.select(*_ORDER, policies.c.at).order_by(*_ORDER))]


def documents(db: sa.Connection) -> list[Document]:
    return list(map(_JSON.validate_json, db.scalars(sa.select(policies.c.body).order_by(*_ORDER))))


def load(db: sa.Connection) -> tuple[list[Document], bytes]:
    """Return all the documents, and their vectors joined in the same order."""
    rows = db.execute(sa.select(policies).order_by(*_ORDER)).all()
    return [_JSON.validate_json(row.body) for row in rows], b"".join(row.vectors for row in rows)


def add(db: sa.Connection, document: Document, vectors: bytes, now: float) -> None:
    row = {"workspace": EVERYWHERE, "collection": document.collection, "name": document.name}
    body = _JSON.dump_json(document).decode()
    db.execute(sa.insert(policies).values(**row, at=now, body=body, vectors=vectors))


def remove(db: sa.Connection, documents: Sequence[Document]) -> None:
    for one in documents:
        db.execute(sa.delete(policies).filter_by(collection=one.collection, name=one.name))
