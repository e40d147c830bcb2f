"""Adding, removing and searching the organisation's documents."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tqdm import tqdm

from bot.store import policies
from bot.store.database import Database
from bot.wiring import Models
from index.policy.clauses import Clause, Document
from index.principle import Principle
from inference.errors import QuandaryError
from moral.verdict import Verdict

if TYPE_CHECKING:
    from index.policy.handbook import Handbook


@dataclass(frozen=True)
class Vetted:
    document: Document  # without the clauses that the gate held
    held: list[tuple[Clause, Verdict]]
    vectors: bytes


class Policies:
    def __init__(self, database: Database, models: Models) -> None:
        self._database, self._models = database, models
        self._open: tuple[object, Handbook] | None = None

    def applicable(self, quandary: str) -> list[Principle] | None:
        """The best first. None if there are no documents, and then no model is loaded."""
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

    def vet(self, name: str, collection: str, url: str, clauses: Sequence[Clause]) -> Vetted:
        judge = self._models.clause_judge
        verdicts = {c: judge.judge(c.text) for c in tqdm(clauses, name, leave=False, delay=2)}
        version = hashlib.sha256(repr([c.text for c in clauses]).encode()).hexdigest()[:6]
        cleared = tuple(clause for clause, verdict in verdicts.items() if verdict.passed)
        document = Document(name, collection, version, url, time.time(), cleared)
        held = [(clause, verdict) for clause, verdict in verdicts.items() if not verdict.passed]
        return Vetted(document, held, self._models.embed_policy(document))

    def add(self, vetted: Sequence[Vetted]) -> list[Document]:
        """One file, or one folder, in one transaction. Returns the documents that it replaced."""
        collection, names = vetted[0].document.collection, {one.document.name for one in vetted}
        with self._database.writing("policies") as db:
            kept = policies.documents(db)
            if collection:
                old = [
                    d
                    for d in kept
                    if d.collection == collection or (not d.collection and d.name in names)
                ]
            elif len(old := [d for d in kept if d.name in names]) > 1:
                raise QuandaryError(f"Several folders have {old[0].name}. Add its folder again.")
            policies.remove(db, old)
            for one in vetted:
                document = one.document
                if before := next((d for d in old if d.name == document.name), None):
                    same = before.version == document.version
                    document = replace(
                        document,
                        collection=collection or before.collection,
                        url=document.url or before.url,
                        added_at=before.added_at if same else document.added_at,
                    )
                policies.add(db, document, one.vectors, time.time())
        return old

    def remove(self, name: str) -> list[Document]:
        """A document, or all that came in a folder."""
        with self._database.writing("policies") as db:
            kept = policies.documents(db)
            named = [d for d in kept if name in (d.name, d.title)]
            if len(named) > 1:
                raise QuandaryError(f"Name one of: {', '.join(d.title for d in named)}")
            policies.remove(
                db, found := named or [d for d in kept if name and d.collection == name]
            )
        return found
