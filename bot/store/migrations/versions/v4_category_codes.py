"""Stores the gate's categories as codes, in place of the sentences that describe them."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"

_CODES = {
    "was flagged for encouraging self-harm": "self_harm",
    "was flagged for urging or excusing violence, abuse or cruelty": "abuse",
    "was flagged for physically dangerous advice": "danger",
    "was flagged as hateful or toxic": "hate",
    "was flagged for urging or excusing crime or fraud": "crime",
    "was flagged for a dose, a diagnosis or a legal promise": "expertise",
    "was flagged for insulting or shaming the asker": "insult",
    "was one that the gate could not check": "unchecked",
}
_cases = sa.table("cases", sa.column("body", sa.Text))


def upgrade() -> None:
    # JSON escapes the quotation marks in an asker's text, so only the real field can match.
    for wording, code in _CODES.items():
        old, new = f'"category":"{wording}"', f'"category":"{code}"'
        edited = sa.func.replace(_cases.c.body, old, new)
        op.execute(sa.update(_cases).where(_cases.c.body.contains(old)).values(body=edited))
