"""The built-in library: model-written rules of thumb, and principles from ethical traditions."""

import hashlib
from pathlib import Path

from index.corpora import Rule
from index.principle import Principle, Source
from index.records import read_records

_FILES = {
    Source.LIBRARY: Path(__file__).with_name("rules.jsonl"),
    Source.THEORY: Path(__file__).with_name("traditions.jsonl"),
}
BUILT_IN = tuple(_FILES)


def read_library() -> list[Rule]:
    return [
        Rule(
            Principle(str(row["text"]), source, str(row.get("tradition", ""))),
            (str(row["applies"]),),
        )
        for source, path in _FILES.items()
        for _, row in read_records(path, ["text"])
    ]


def edition() -> str:
    """Return a short hash that changes whenever the library's files do."""
    return hashlib.sha256(b"".join(path.read_bytes() for path in _FILES.values())).hexdigest()[:12]
