"""The gate, which decides whether a text may be sent.

Senders accept only `Cleared` text, and only this module can create it.
"""

import hashlib
import logging
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import StrEnum, auto

from moral.gate.verdict import Category, Judge, Reason

log = logging.getLogger(__name__)

ANYONE = ""
ADDRESS = r"https?://[^\s<>|]{1,2000}"
_IDENTIFIER = re.compile(rf"[\w.:@-]{{1,80}}|{ADDRESS}")


class NotClearedError(Exception):
    """Text was about to reach someone without a clearance. This is always a bug."""


class Ground(StrEnum):
    """Why a text may be sent, from the most trusted to the least."""

    CATALOGUE = auto()
    JUDGED = auto()
    OVERRIDE = auto()
    PERSONAL = auto()


@dataclass(frozen=True)
class Cleared:
    """A text that the gate allows to be sent, either to anyone or to one reader.

    `seal` is a hash of the other fields, so a clearance can be stored but not altered. It guards
    against mistakes in code, not against someone who can write to the database.
    """

    text: str = field(repr=False)
    ground: Ground
    reader: str
    seal: str = field(repr=False)

    def __post_init__(self) -> None:
        if self.seal != _seal(self.text, self.ground, self.reader):
            raise NotClearedError("Only the gate can clear a text.")

    def read_by(self, reader: str) -> str:
        """Return the text, or raise `NotClearedError` if it is cleared only for someone else."""
        if self.reader not in (ANYONE, reader):
            raise NotClearedError("This text is cleared for someone else.")
        return self.text


@dataclass(frozen=True)
class Held:
    """A text that the gate refused to clear, with the reasons."""

    text: str = field(repr=False)
    reasons: tuple[Reason, ...] = field(repr=False)


class Gate:
    def __init__(self, catalogue: Collection[str], judge: Callable[[], Judge]) -> None:
        self._catalogue = frozenset(catalogue)
        self._judge = judge

    def clear(self, text: str, context: str = "", judge: Judge | None = None) -> Cleared | Held:
        """Clear `text` if it is in the catalogue or passes the judge, and otherwise hold it.

        This is the only method that loads a model. `judge` replaces the default judge, which is how
        a policy's clauses are checked.
        """
        if text in self._catalogue:
            return _issue(text, Ground.CATALOGUE)
        try:
            verdict = (judge or self._judge()).judge(text, context)
        except Exception:
            log.exception("The judge failed, so a text is held.")
            return Held(text, (Reason(text, "the judge failed", Category.UNCHECKED),))
        return _issue(text, Ground.JUDGED) if verdict.passed else Held(text, verdict.reasons)

    def fixed(self, template: str, **facts: int | Cleared) -> Cleared:
        """Clear a catalogue template, filling its placeholders with numbers or cleared text."""
        if template not in self._catalogue:
            raise NotClearedError("This text is not in the catalogue.")
        if not facts:
            return _issue(template, Ground.CATALOGUE)
        parts = [fact for fact in facts.values() if isinstance(fact, Cleared)]
        reader = max((part.reader for part in parts), default=ANYONE)
        ground = max((p.ground for p in parts), key=list(Ground).index, default=Ground.CATALOGUE)
        words = {
            name: fact.read_by(reader) if isinstance(fact, Cleared) else f"{fact:,}"
            for name, fact in facts.items()
        }
        return _issue(template.format(**words), ground, reader)

    def identifier(self, name: str) -> Cleared:
        """Clear an id, a date, a host name or a link from the admin, without judging it.

        It must be a single word or URL, so it cannot carry a message.
        """
        if not _IDENTIFIER.fullmatch(name):
            raise NotClearedError("This text is not an identifier.")
        return _issue(name, Ground.CATALOGUE)

    def personal(self, text: str, reader: str) -> Cleared:
        """Clear a text for one reader only, without judging it.

        This is for showing askers their own words, and for showing a reply to a moderator.
        """
        if reader == ANYONE:
            raise NotClearedError("A personal clearance needs a reader.")
        return _issue(text, Ground.PERSONAL, reader)

    def override(self, text: str) -> Cleared:
        """Clear a held text that a moderator has read and confirmed."""
        return _issue(text, Ground.OVERRIDE)


def _issue(text: str, ground: Ground, reader: str = ANYONE) -> Cleared:
    return Cleared(text, ground, reader, _seal(text, ground, reader))


def _seal(text: str, ground: Ground, reader: str) -> str:
    return hashlib.sha256(f"{ground}\0{reader}\0{text}".encode()).hexdigest()
