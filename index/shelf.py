"""Which index is in use: the one last built, or else the built-in library's own."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from index.corpora import Rule, merge, read_corpus
from index.file import FORMAT, IndexFile
from index.library import BUILT_IN, edition, read_library
from index.summary import Summary
from inference.errors import QuandaryError

if TYPE_CHECKING:
    from index.vectors import RuleIndex
    from inference.models import Encoder


class Shelf:
    def __init__(
        self, path: Path, cache: Path, encoder_name: str, encoder: Callable[[], "Encoder"]
    ) -> None:
        self._path, self._cache = path, cache
        self._encoder_name, self._encoder = encoder_name, encoder
        self._open: tuple[object, RuleIndex] | None = None
        self._lock = threading.Lock()

    def summary(self) -> Summary:
        if self._path.exists():
            return IndexFile(self._path).summary()
        return Summary(self._encoder_name, Counter(r.principle.source for r in read_library()))

    def current(self) -> "RuleIndex":
        """Opens the file again whenever a build, in any process, has replaced it."""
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
        """Unless `only`, keeps the library and every corpus or list that is not given again."""
        rules = [rule for path in corpora for rule in read_corpus(path)]
        with FileLock(f"{self._path}.lock"):
            if not only:
                rules = [*self._kept(rules), *rules, *read_library()]
            self._build(self._path, merge(rules), only=only)
        return self.summary()

    def _kept(self, given: list[Rule]) -> list[Rule]:
        replaced = {(rule.principle.source, rule.principle.origin) for rule in given}
        return [
            rule
            for rule in (IndexFile(self._path).rules() if self._path.exists() else [])
            if rule.principle.source not in BUILT_IN
            and (rule.principle.source, rule.principle.origin) not in replaced
        ]

    def _library_index(self) -> Path:
        path = self._cache / f"library-{FORMAT}-{edition()}-{self._encoder().version}.sqlite"
        if not path.exists():
            self._build(path, read_library(), only=False)
        return path

    def _build(self, path: Path, rules: list[Rule], *, only: bool) -> None:
        from index.build import build_index
        from index.embeddings import Embeddings

        build_index(path, rules, Embeddings(self._encoder(), self._cache), only=only)
