"""Builds the index and opens the one in use."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from index.contents import Corpus, add_corpora, remove_corpus
from index.file import FORMAT, IndexFile
from index.library import edition, read_library
from index.summary import Summary
from inference.errors import QuandaryError

if TYPE_CHECKING:
    from index.vectors import RuleIndex
    from inference.models import Encoder


class IndexManager:
    """Manages the index that was last built, or else an index of the built-in library alone."""

    def __init__(
        self, path: Path, cache: Path, encoder_name: str, encoder: Callable[[], "Encoder"]
    ) -> None:
        self._path, self._cache = path, cache
        self._encoder_name, self._encoder = encoder_name, encoder
        self._open: tuple[object, RuleIndex] | None = None
        self._lock = threading.Lock()

    def summary(self) -> Summary:
        if self._path.exists():
            file = IndexFile(self._path)
            return replace(file.summary(), files=tuple(file.files()))
        return Summary(self._encoder_name, Counter(r.principle.source for r in read_library()))

    def current(self) -> "RuleIndex":
        """Return the index in use, reopening it if a build in any process has replaced the file."""
        from index.vectors import RuleIndex

        with self._lock:
            path = self._path if self._path.exists() else self._library_index()
            stamp = (path, path.stat().st_mtime_ns)
            if not self._open or self._open[0] != stamp:
                file = IndexFile(path)
                if (built_with := file.summary().encoder) != self._encoder_name:
                    raise QuandaryError(
                        f"The index was built with {built_with}, but the encoder is now "
                        f"{self._encoder_name}. Run: quandary index build"
                    )
                self._open = (stamp, RuleIndex.from_file(file))
            return self._open[1]

    def build(self, corpora: Sequence[Path], *, only: bool) -> Summary:
        """Build an index of the given files.

        Unless `only` is set, it also keeps the built-in library and each indexed file that is not
        given again.
        """
        given = [Corpus.from_path(path) for path in corpora]
        with FileLock(f"{self._path}.lock"):
            combined, notes = add_corpora([] if only else self._stored(), given)
            self._build(self._path, combined, only=only)
        return replace(self.summary(), notes=tuple(notes))

    def remove(self, reference: str) -> Summary:
        """Build the index again without the file that has this path or name."""
        if not self._path.exists():
            raise QuandaryError(f"There is no index in {self._path.parent}. Check QUANDARY_HOME.")
        with FileLock(f"{self._path}.lock"):
            kept, only = remove_corpus(self._stored(), reference), self.summary().only
            if only and not kept:
                raise QuandaryError(
                    "That is all that the index holds. "
                    "To replace it, run: quandary index build --corpus FILE --only"
                )
            self._build(self._path, kept, only=only)
        return self.summary()

    def _stored(self) -> list[Corpus]:
        return IndexFile(self._path).corpora() if self._path.exists() else []

    def _library_index(self) -> Path:
        path = self._cache / f"library-{FORMAT}-{edition()}-{self._encoder().version}.sqlite"
        if not path.exists():
            self._build(path, [], only=False)
        return path

    def _build(self, path: Path, corpora: Sequence[Corpus], *, only: bool) -> None:
        from index.build import build_index
        from index.embeddings import Embeddings

        build_index(path, corpora, Embeddings(self._encoder(), self._cache), only=only)
