"""The database schema.

Only `cases` keeps what an asker wrote, apart from events waiting in `inbox`. This keeps erasure
simple.
"""

import sqlalchemy as sa

metadata = sa.MetaData()
EVERYWHERE = ""  # the workspace value for admin data that Slack and the terminal share


def _text(name: str, *, key: bool = False) -> sa.Column[str]:
    return sa.Column(name, sa.Text, nullable=False, primary_key=key)


cases = sa.Table(
    "cases",
    metadata,
    _text("id", key=True),
    _text("workspace"),
    _text("asker"),
    sa.Column("asked_at", sa.Double, nullable=False),
    sa.Column("deleted_at", sa.Double),
    _text("body"),
    sa.Index("cases_by_asker", "workspace", "asker", "asked_at"),
    sa.Index("cases_by_age", "deleted_at", "asked_at"),
)

# The bot's messages in Slack.
posts = sa.Table(
    "posts",
    metadata,
    _text("case_id", key=True),
    _text("slot", key=True),
    _text("workspace"),
    _text("channel"),
    _text("ts"),
    _text("reader"),
    _text("digest"),
)

# Derived from the cases: a row for each moderator who may read an item, and one for the operator.
queue = sa.Table(
    "review_queue",
    metadata,
    _text("case_id", key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    _text("reader", key=True),
    _text("workspace"),
    sa.Column("severity", sa.Integer, nullable=False),
    sa.Column("queued_at", sa.Double, nullable=False),
    sa.Column("reminded", sa.Boolean, nullable=False),
    sa.Index("queue_by_urgency", "reader", "workspace", "severity", "queued_at"),
)

audit = sa.Table(
    "audit",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    _text("workspace"),
    sa.Column("at", sa.Double, nullable=False),
    _text("act"),
    _text("item"),
    _text("moderator"),
    _text("category"),
)

# Running counts, so that the Home tab does not slow down as the audit log grows.
tallies = sa.Table(
    "tallies",
    metadata,
    _text("workspace", key=True),
    _text("name", key=True),
    sa.Column("total", sa.Integer, nullable=False),
)

retired = sa.Table(
    "retired",
    metadata,
    _text("workspace", key=True),
    _text("id", key=True),
    _text("principle"),
    sa.Column("at", sa.Double, nullable=False),
)

# People who have been told who can read their questions.
informed = sa.Table(
    "informed",
    metadata,
    _text("workspace", key=True),
    _text("person", key=True),
    _text("terms", key=True),
)

# The time of each person's latest crisis, kept for 24 hours. It is never shown to anyone.
crises = sa.Table(
    "crises",
    metadata,
    _text("workspace", key=True),
    _text("person", key=True),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("safe", sa.Boolean, nullable=False),
)

requests = sa.Table(
    "requests",
    metadata,
    _text("workspace"),
    _text("person"),
    sa.Column("at", sa.Double, nullable=False),
    sa.Index("requests_by_person", "workspace", "person", "at"),
)

uninstalls = sa.Table(
    "uninstalls",
    metadata,
    _text("workspace", key=True),
    sa.Column("at", sa.Double, nullable=False),
)

# The waitlist of jobs for the language model, kept so that an asker can be told their place.
line = sa.Table(
    "line",
    metadata,
    _text("case_id", key=True),
    sa.Column("revision", sa.Integer, primary_key=True, autoincrement=False),
    _text("workspace"),
    _text("person"),
    sa.Column("due", sa.Double, nullable=False),
    sa.Index("line_by_due", "due"),
)

# Buffered Slack events that no job has processed yet.
inbox = sa.Table("inbox", metadata, _text("id", key=True), _text("workspace"), _text("body"))

replicas = sa.Table(
    "replicas",
    metadata,
    _text("id", key=True),
    _text("workspace"),
    sa.Column("beats", sa.BigInteger, nullable=False),
)

# The signatures of recent HTTP requests, so that no request is accepted twice.
signatures = sa.Table(
    "signatures",
    metadata,
    _text("signature", key=True),
    _text("workspace"),
    sa.Column("at", sa.Double, nullable=False),
)

policies = sa.Table(
    "policies",
    metadata,
    _text("workspace", key=True),
    _text("collection", key=True),
    _text("name", key=True),
    sa.Column("at", sa.Double, nullable=False),
    _text("body"),
    sa.Column("vectors", sa.LargeBinary, nullable=False),
)

# The index file, in pieces, for replicas to fetch.
index_parts = sa.Table(
    "index_parts",
    metadata,
    _text("workspace", key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    _text("edition"),
    sa.Column("content", sa.LargeBinary, nullable=False),
)
