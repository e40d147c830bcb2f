"""Reads and writes the index file.

The index is a single SQLite file, so that a new one can replace the old atomically.
"""

import json
import sqlite3
import tempfile
import threading
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from index.contents import Corpus
from index.corpora import Rule
from index.principle import Principle, Source
from index.summary import CORPORA, IndexedFile, Summary
from inference.errors import QuandaryError

FORMAT = 2
_SCHEMA = f"""
PRAGMA user_version = {FORMAT};
CREATE TABLE rules (id INTEGER PRIMARY KEY, text, source, origin, agreement, situations);
CREATE TABLE parts (name TEXT PRIMARY KEY, content BLOB);
"""
_FILES = TypeAdapter(list[IndexedFile])


def pack_corpora(corpora: Sequence[Corpus]) -> dict[str, bytes]:
    """Serialise each file's own rules as named parts of the index.

    A later build starts from these parts.
    """
    parts = {"files": _FILES.dump_json([corpus.file for corpus in corpora])}
    for number, corpus in enumerate(corpora):
        rows = [(r.principle.text, r.principle.agreement, r.situations) for r in corpus.rules]
        parts[f"file {number}"] = zlib.compress(json.dumps(rows).encode())
    return parts


def write_index(
    path: Path, rules: Sequence[Rule], encoder: str, only: bool, parts: dict[str, bytes]
) -> None:
    """Write the rules and the named binary parts to `path`, replacing any old index atomically."""
    counts = Counter(rule.principle.source for rule in rules)
    summary = json.dumps({"encoder": encoder, "counts": counts, "only": only}).encode()
    rows = (
        (position, p.text, p.source, p.origin, p.agreement, json.dumps(rule.situations))
        for position, rule in enumerate(rules)
        for p in [rule.principle]
    )
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        with closing(sqlite3.connect(draft)) as file, file:
            file.executescript(_SCHEMA)
            file.executemany("INSERT INTO rules VALUES (?, ?, ?, ?, ?, ?)", rows)
            file.executemany(
                "INSERT INTO parts VALUES (?, ?)", {"summary": summary, **parts}.items()
            )
        draft.replace(path)


class IndexFile:
    """A read-only connection to an index file.

    It keeps reading the file that it opened, even after a build has replaced it.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        address = f"{path.resolve().as_uri()}?immutable=1"
        self._file = sqlite3.connect(address, uri=True, check_same_thread=False)
        if self._query("PRAGMA user_version")[0][0] > FORMAT:
            raise QuandaryError(f"{path} was built by a newer Quandary. Upgrade this one.")

    def summary(self) -> Summary:
        found = json.loads(self.part("summary"))
        counts = {Source(source): count for source, count in found["counts"].items()}
        return Summary(found["encoder"], counts, found["only"])

    def part(self, name: str) -> bytes:
        """Return the binary part of the index that is stored under this name."""
        if not (found := self._query("SELECT content FROM parts WHERE name = ?", name)):
            raise QuandaryError(f"The index has no {name}. Run: quandary index build")
        return bytes(found[0][0])

    def principles(self, positions: Iterable[int]) -> list[Principle]:
        query = "SELECT * FROM rules WHERE id = ?"
        return [_rule(self._query(query, position)[0]).principle for position in positions]

    def rules(self) -> list[Rule]:
        return [_rule(row) for row in self._query("SELECT * FROM rules")]

    def files(self) -> list[IndexedFile]:
        """Return the files that the index was built from."""
        if self._records_files():
            return _FILES.validate_json(self.part("files"))
        counts = self.summary().counts
        query = "SELECT origin, count(*) FROM rules WHERE source = ? GROUP BY 1 ORDER BY min(id)"
        lists = self._query(query, Source.LIST) if Source.LIST in counts else []
        return [
            *(IndexedFile(Source.LIST, origin, count) for origin, count in lists),
            *(IndexedFile(source, "", counts[source]) for source in CORPORA if source in counts),
        ]

    def corpora(self) -> list[Corpus]:
        """Return each file with its rules."""
        return [Corpus(file, self._rules_of(at, file)) for at, file in enumerate(self.files())]

    def _rules_of(self, number: int, file: IndexedFile) -> list[Rule]:
        if not self._records_files():
            query = "SELECT * FROM rules WHERE source = ? AND origin = ?"
            return [_rule(row) for row in self._query(query, file.source, file.origin)]
        try:
            rows = json.loads(zlib.decompress(self.part(f"file {number}")))
        except zlib.error:
            raise self._damaged() from None
        return [
            Rule(Principle(text, file.source, file.origin, agreement), tuple(situations))
            for text, agreement, situations in rows
        ]

    def _records_files(self) -> bool:
        """Return whether the index has the parts from `pack_corpora`, which older ones lack."""
        return bool(self._query("SELECT 1 FROM parts WHERE name = 'files'"))

    def _query(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._file.execute(query, values).fetchall()
        except sqlite3.DatabaseError:
            raise self._damaged() from None

    def _damaged(self) -> QuandaryError:
        return QuandaryError(
            f"The index is damaged. Delete {self._path}, then run: quandary index build"
        )


def _rule(row: tuple[Any, ...]) -> Rule:
    _, text, source, origin, agreement, situations = row
    return Rule(Principle(text, Source(source), origin, agreement), tuple(json.loads(situations)))
