"""Column helpers for migrations. Old migrations depend on them, so never change or remove one."""

import sqlalchemy as sa

key = sa.PrimaryKeyConstraint


def texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text, nullable=False) for name in names]


def number(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, nullable=False)


def time(name: str) -> sa.Column[float]:
    return sa.Column(name, sa.Double, nullable=False)
