"""Adds the tables that replicas share, and the table of the organisation's policies."""

import sqlalchemy as sa
from alembic import op

from bot.store.migrations.columns import key, number, texts, time

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "line",
        *texts("case_id", "workspace", "person"),
        number("revision"),
        time("due"),
        key("case_id", "revision"),
    )
    op.create_index("line_by_due", "line", ["due"])
    op.create_table("inbox", *texts("id", "workspace", "body"), key("id"))
    beats = sa.Column("beats", sa.BigInteger, nullable=False)
    op.create_table("replicas", *texts("id", "workspace"), beats, key("id"))
    op.create_table("signatures", *texts("signature", "workspace"), time("at"), key("signature"))
    op.create_table(
        "policies",
        *texts("workspace", "collection", "name", "body"),
        time("at"),
        sa.Column("vectors", sa.LargeBinary, nullable=False),
        key("workspace", "collection", "name"),
    )
    op.create_table(
        "index_parts",
        *texts("workspace", "edition"),
        number("number"),
        sa.Column("content", sa.LargeBinary, nullable=False),
        key("workspace", "number"),
    )
