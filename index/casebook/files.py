"""Reads the casebook's files, which hold one note a line."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from index.casebook.note import Note

NOTES = Path(__file__).with_name("notes")
VECTORS = Path(__file__).with_name("vectors.safetensors")


@dataclass(frozen=True)
class Entry:
    note: Note
    asked: tuple[str, ...]  # ways in which people might phrase this kind of situation


@dataclass(frozen=True)
class _Phrasings:
    asked: tuple[str, ...]


def read_entries(folder: Path = NOTES) -> list[Entry]:
    """Return every note with its phrasings, in a fixed order."""
    note, phrasings = TypeAdapter(Note), TypeAdapter(_Phrasings)
    return [
        Entry(note.validate_json(line), phrasings.validate_json(line).asked)
        for path in sorted(folder.glob("*.jsonl"))
        for line in path.read_bytes().splitlines()
    ]


def edition(entries: list[Entry]) -> str:
    """Return a short hash that changes whenever the searchable text does."""
    searched = [(entry.note.kind, entry.asked) for entry in entries]
    return hashlib.sha256(repr(searched).encode()).hexdigest()[:12]
