"""Describes what an index holds."""

from dataclasses import dataclass

from index.principle import Source
from index.sources import Location

CORPORA = (Source.SOCIAL_CHEM, Source.MORAL_STORIES)


@dataclass(frozen=True)
class IndexedFile:
    source: Source
    origin: str  # a list's file name, which is all that an asker sees of it
    count: int  # the number of its rules, including any that another file also has
    location: Location | None = None  # None if the index was built before paths were recorded

    @property
    def name(self) -> str:
        return self.origin or self.source

    @property
    def reference(self) -> str:
        """Return the argument of `index remove` that identifies this file."""
        return str(self.location or self.name)


@dataclass(frozen=True)
class Summary:
    encoder: str
    counts: dict[Source, int]
    only: bool = False  # built with `--only`, so nothing may be added to it automatically
    files: tuple[IndexedFile, ...] = ()
    notes: tuple[str, ...] = ()  # after a build, what became of earlier files of the same name

    @property
    def missing(self) -> list[Source]:
        """Return the public corpora that are not in the index."""
        return [corpus for corpus in CORPORA if not self.counts.get(corpus)]
