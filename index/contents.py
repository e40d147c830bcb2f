"""Tracks the files that an index was built from, each with all of its own rules."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from index.corpora import Rule, read_corpus
from index.sources import Location, describe_guess, is_earlier_version
from index.summary import IndexedFile
from inference.errors import QuandaryError


@dataclass(frozen=True)
class Corpus:
    """One indexed file and its rules."""

    file: IndexedFile
    rules: Sequence[Rule]

    @classmethod
    def from_path(cls, path: Path) -> "Corpus":
        rules = read_corpus(path)
        first = rules[0].principle
        file = IndexedFile(first.source, first.origin, len(rules), Location.from_path(path))
        return cls(file, rules)

    @property
    def texts(self) -> list[str]:
        return [rule.principle.text for rule in self.rules]


def add_corpora(
    stored: Sequence[Corpus], given: Sequence[Corpus]
) -> tuple[list[Corpus], list[str]]:
    """Return the corpora with the given ones added or replaced, and notes for the operator."""
    corpora, added, notes = list(stored), [], []
    for new in given:
        if earlier := _earlier_versions(corpora, new):
            old = corpora[earlier[0]]
            corpora[earlier[0]] = new  # same position, so a shared rule keeps its attribution
            corpora = [one for at, one in enumerate(corpora) if at not in earlier[1:]]
            if not old.file.location:
                notes += describe_guess(old.file.name, old.texts, new.texts)
        else:
            corpora.append(new)
            added.append(new.file.name)
    files = {corpus.file for corpus in corpora}
    notes += [
        f"{old.file.name} ({old.file.location or 'no recorded path'}) is kept as another source. "
        f"If it is out of date, run: quandary index remove {shlex.quote(old.file.reference)}"
        for old in stored
        if old.file in files and old.file.name in added
    ]
    return corpora, notes


def remove_corpus(stored: Sequence[Corpus], reference: str) -> list[Corpus]:
    """Return the corpora without the one that has this path or name."""
    location = Location.from_path(Path(reference))
    found = (
        [one for one in stored if one.file.reference == reference]
        or [one for one in stored if one.file.location and one.file.location.is_at(location)]
        or [one for one in stored if one.file.name == reference]
    )
    if not found:
        raise QuandaryError("The index has no file of that path or name. Run: quandary index info")
    if len(found) > 1:
        raise QuandaryError(f"Name one of: {', '.join(one.file.reference for one in found)}")
    return [one for one in stored if one is not found[0]]


def _earlier_versions(corpora: Sequence[Corpus], new: Corpus) -> list[int]:
    files = dict(enumerate(corpus.file for corpus in corpora))
    here = new.file.location
    if same := [at for at, file in files.items() if file.location and file.location.is_at(here)]:
        return same
    return [
        at
        for at, file in files.items()
        if file.name == new.file.name
        and is_earlier_version(file.location, corpora[at].texts, new.texts)
    ][:1]
