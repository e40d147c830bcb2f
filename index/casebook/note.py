"""A note of the casebook: how to think about one kind of situation."""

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
    """A case keeps a copy of its note, so a new field needs a default."""

    kind: str
    past: bool  # the thing is done, and the options are to make amends or to stand by it
    options: tuple[NoteOption, NoteOption]  # a wrong one comes second
    line: str  # that must not be crossed, if there is one
    turns_on: str
    way_through: str
    stakes: str  # professional, legal or financial, if there are any

    @property
    def advice(self) -> str:
        """Return what guides the close of an answer, but may not be pasted into it."""
        turns_on = f"It turns on {self.turns_on[0].lower()}{self.turns_on[1:]}"
        return f"{self.kind}: {turns_on} {self.way_through} {self.stakes or self.line}".strip()
