"""Loads the model-written training cases.

A case that answers a public text stores a hash of that text instead of the text itself.
"""

from pathlib import Path

from training.rows import Row, digest, part, read


def folder_rows(name: str) -> list[Row]:
    """Return the rows of every JSONL file in the named folder beside this module."""
    files = sorted(Path(__file__).with_name(name).glob("*.jsonl"))
    return [row for path in files for row in read(path)]


def worked_rows() -> list[Row]:
    return folder_rows("cases")


def dilemma_rows() -> list[Row]:
    """Return the short cases, which have options and rules but no answer."""
    return read(Path(__file__).with_name("dilemmas.jsonl"))


def with_quandaries(rows: list[Row], data: Path) -> list[Row]:
    """Return `rows` with each missing quandary looked up by its hash in the public data."""
    public = {
        digest(row["text"]): row["text"]
        for name in ("letters", "dilemmas")
        for row in part(data / f"eval/quandaries/{name}.jsonl", "train")
    }
    return [row | {"quandary": row.get("quandary") or public[row["row"]]} for row in rows]
