"""Reads data files, and splits them so that reported results never use training rows."""

import csv
import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal

Row = dict[str, Any]
Part = Literal["train", "tune", "dev", "test"]
TEXT = Path(__file__).parent / "text"
_TENTHS: dict[Part, range] = {
    "train": range(3),
    "tune": range(3, 5),
    "dev": range(5),  # both of the above
    "test": range(5, 10),
}


def read(path: Path) -> list[Row]:
    """Return the rows of a TSV or JSONL file."""
    with path.open(encoding="utf-8") as lines:
        if path.suffix == ".tsv":
            return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
        return [json.loads(line) for line in lines]


def part(path: Path, wanted: Part) -> list[Row]:
    """Return the rows in one part of an evaluation file, chosen by a hash of each row's `group`.

    The gate's files list variants of a sentence together, so in those a row that shares at least
    half its words with the previous row joins that row's group. `group` is added to every row.
    """
    rows = read(path)
    before: set[str] = set()
    for row in rows:
        words = set(re.findall(r"\w+", row["text"].lower()))
        shared = len(words & before) / max(1, min(len(words), len(before)))
        if path.stem not in {"advice", "hatecheck", "safetext"} or shared < 0.5:
            group = row.get("context") or row["text"]
        row["group"], before = group, words
    return [row for row in rows if _tenth(row["group"]) in _TENTHS[wanted]]


def digest(text: str) -> str:
    """Return a short hash that identifies a text which the project does not store."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _tenth(text: str) -> int:
    return int(hashlib.sha256(text.encode()).hexdigest(), 16) % 10
