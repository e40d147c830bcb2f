"""Creates the first schema."""

import sqlalchemy as sa
from alembic import op

from bot.store.migrations.columns import key, number, texts, time

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cases",
        *texts("id", "workspace", "asker"),
        time("asked_at"),
        sa.Column("deleted_at", sa.Double),
        *texts("body"),
        key("id"),
    )
    op.create_index("cases_by_asker", "cases", ["workspace", "asker", "asked_at"])
    op.create_index("cases_by_age", "cases", ["deleted_at", "asked_at"])
    op.create_table(
        "posts",
        *texts("case_id", "slot", "workspace", "channel", "ts", "reader", "digest"),
        key("case_id", "slot"),
    )
    op.create_table(
        "review_queue",
        *texts("case_id", "reader", "workspace"),
        number("number"),
        number("severity"),
        time("queued_at"),
        sa.Column("reminded", sa.Boolean, nullable=False),
        key("case_id", "number", "reader"),
    )
    op.create_index(
        "queue_by_urgency", "review_queue", ["reader", "workspace", "severity", "queued_at"]
    )
    op.create_table(
        "audit",
        number("id"),
        time("at"),
        *texts("workspace", "act", "item", "moderator", "category"),
        key("id"),
    )
    op.create_table(
        "tallies", *texts("workspace", "name"), number("total"), key("workspace", "name")
    )
    op.create_table(
        "retired", *texts("workspace", "id", "principle"), time("at"), key("workspace", "id")
    )
    op.create_table(
        "informed", *texts("workspace", "person", "terms"), key("workspace", "person", "terms")
    )
    op.create_table("requests", *texts("workspace", "person"), time("at"))
    op.create_index("requests_by_person", "requests", ["workspace", "person", "at"])
    op.create_table("uninstalls", *texts("workspace"), time("at"), key("workspace"))
