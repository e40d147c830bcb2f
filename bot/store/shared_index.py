"""Shares the index file through PostgreSQL, so that replicas need no shared disk."""

import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from bot.store.database import Database
from bot.store.tables import EVERYWHERE, index_parts

PART_BYTES = 8 * 2**20


@dataclass(frozen=True)
class SharedIndex:
    """Keeps the local index file in step with the copy in PostgreSQL.

    It does nothing with SQLite, where all processes share one home folder.
    """

    database: Database
    path: Path

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Pull the shared index before the block, and upload the changed file after it.

        Pulling first makes a build add to what the other replicas have.
        """
        self.pull()
        yield
        if not self.database.shared:
            return
        with self._lock(), self.path.open("rb") as file, self.database.writing("index") as db:
            edition = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(0)
            db.execute(sa.delete(index_parts))
            for number, content in enumerate(iter(lambda: file.read(PART_BYTES), b"")):
                row = {"workspace": EVERYWHERE, "number": number, "edition": edition}
                db.execute(sa.insert(index_parts), {**row, "content": content})
            self._mark.write_text(edition)

    def pull(self) -> None:
        """Download the shared index if it differs from the edition last pulled or uploaded."""
        if not self.database.shared:
            return
        with self._lock():
            with self.database.reading() as db:
                parts = db.execute(sa.select(*index_parts.c["number", "edition"])).all()
            here = self.path.exists() and self._mark.exists() and self._mark.read_text()
            if parts and parts[0].edition != here:
                self._fetch(parts[0].edition, len(parts))

    def _fetch(self, edition: str, parts: int) -> None:
        with tempfile.TemporaryDirectory(dir=self.path.parent) as scratch:
            with (draft := Path(scratch, self.path.name)).open("wb") as file:
                for number in range(parts):
                    query = sa.select(index_parts.c.content).filter_by(
                        edition=edition, number=number
                    )
                    with self.database.reading() as db:
                        if (content := db.scalar(query)) is None:
                            return  # a newer edition replaced this one; the next pull gets it
                    file.write(content)
            draft.replace(self.path)
        self._mark.write_text(edition)

    @property
    def _mark(self) -> Path:
        return self.path.with_suffix(".edition")

    def _lock(self) -> FileLock:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.path.with_suffix(".pull.lock"))
