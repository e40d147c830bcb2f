"""The service that adds, removes and searches the organisation's policy documents."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import sqlalchemy as sa
from tqdm import tqdm

from bot.models import Models
from bot.store import policies
from bot.store.database import Database
from index.policy.clauses import Clause, Document
from index.policy.replacing import Change, find, plan_file, plan_folder
from index.principle import Principle
from index.sources import Location
from moral.gate.verdict import Verdict

if TYPE_CHECKING:
    from index.policy.handbook import Handbook


@dataclass(frozen=True)
class Vetted:
    """A document that the gate has checked, with the embeddings of the clauses that passed."""

    document: Document  # without the clauses that the gate held
    held: list[tuple[Clause, Verdict]]
    vectors: bytes


class Policies:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self._open: tuple[object, Handbook] | None = None

    def applicable(self, quandary: str) -> list[Principle] | None:
        """Return the policy principles that apply to a quandary, best first.

        If there are no documents, return None without loading a model.
        """
        with self._database.reading() as db:
            if not (stamp := policies.stamp(db)):
                return None
        if (current := self._open) is None or current[0] != stamp:
            with self._database.reading() as db:
                stored = policies.load(db)
            current = self._open = (stamp, self._models.handbook(*stored))
        return current[1].applicable(quandary)

    def documents(self) -> list[Document]:
        with self._database.reading() as db:
            return policies.documents(db)

    def vet(self, file: Path, name: str, url: str, clauses: Sequence[Clause]) -> Vetted:
        """Check a file's clauses with the gate, and embed those that pass."""
        judge = self._models.clause_judge
        verdicts = {c: judge.judge(c.text) for c in tqdm(clauses, name, leave=False, delay=2)}
        version = hashlib.sha256(repr([c.text for c in clauses]).encode()).hexdigest()[:6]
        cleared = tuple(clause for clause, verdict in verdicts.items() if verdict.passed)
        document = Document(name, "", version, url, time.time(), cleared, Location.from_path(file))
        held = [(clause, verdict) for clause, verdict in verdicts.items() if not verdict.passed]
        return Vetted(document, held, self._models.embed_policy(document))

    def add_file(self, vetted: Vetted, *, named: bool = False) -> Change:
        """Store one file. If `named`, it replaces any document that has its name."""
        with self._database.writing("policies") as db:
            change = plan_file(policies.documents(db), vetted.document, named=named)
            _apply(db, change, [vetted])
        return change

    def add_folder(
        self, folder: Path, name: str, vetted: Sequence[Vetted], *, named: bool = False
    ) -> Change:
        """Store a folder's files in one transaction. If `named`, replace any folder so named."""
        location = Location.from_path(folder)
        documents = [replace(one.document, collection=name, folder=location) for one in vetted]
        with self._database.writing("policies") as db:
            change = plan_folder(policies.documents(db), documents, named=named)
            _apply(db, change, vetted)
        return change

    def remove(self, reference: str) -> list[Document]:
        """Remove the document, or the folder's documents, with this name or path."""
        with self._database.writing("policies") as db:
            policies.remove(db, found := find(policies.documents(db), reference))
        return found


def _apply(db: sa.Connection, change: Change, vetted: Sequence[Vetted]) -> None:
    policies.remove(db, change.removed)
    for (document, _), one in zip(change.added, vetted, strict=True):
        policies.add(db, document, one.vectors, time.time())
