"""Defines the casebook's notes and their options."""

from dataclasses import dataclass


@dataclass(frozen=True)
class NoteOption:
    """One of the two things that a person in this situation might do.

    For a wrong option, the principle is the decent value behind the temptation, and the reasons
    say how to honour that value honestly.
    """

    text: str
    wrong: bool
    principle: str
    reasons: str


@dataclass(frozen=True)
class Note:
    """Guidance on how to think about one kind of situation.

    A case stores a copy of its note, so any new field needs a default.
    """

    kind: str
    past: bool  # the act is already done, so the options are to make amends or to stand by it
    options: tuple[NoteOption, NoteOption]  # a wrong option, if there is one, comes second
    line: str  # the ethical limit that must not be crossed, if there is one
    turns_on: str
    way_through: str
    stakes: str  # professional, legal or financial, if there are any

    @property
    def advice(self) -> str:
        """Return guidance for the end of an answer, which must not be copied into the answer."""
        turns_on = f"It turns on {self.turns_on[0].lower()}{self.turns_on[1:]}"
        return f"{self.kind}: {turns_on} {self.way_through} {self.stakes or self.line}".strip()
