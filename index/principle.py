"""A principle, and where it came from."""

from dataclasses import dataclass
from enum import StrEnum


class Source(StrEnum):
    SOCIAL_CHEM = "social-chem"
    MORAL_STORIES = "moral-stories"
    CASEBOOK = "casebook"  # the principle of an option in one of the project's notes
    LIBRARY = "library"  # the project's own rules of thumb
    THEORY = "theory"  # the project's own wording of an ethical tradition
    LIST = "list"  # a file that the operator indexed
    POLICY = "policy"  # a clause of the organisation's own, word for word
    GENERATED = "generated"
    ASKER = "asker"


@dataclass(frozen=True)
class Principle:
    text: str
    source: Source
    origin: str = ""  # a theory's tradition, a list's file name, or a clause's citation
    agreement: float | None = None  # Social-Chem's guess at who agrees: 3 is most, 4 nearly all
    score: float = 0.0  # relevance to the quandary in hand, higher is better
    side: str = ""  # the option that it supports, or "" if it favours neither
    url: str = ""  # where a clause can be read
    tempting: bool = False  # it is the value behind a wrong option, and so takes the other's side

    @property
    def credit(self) -> str:
        """The source, as a reader should see it."""
        return {
            Source.SOCIAL_CHEM: "Social-Chemistry-101",
            Source.MORAL_STORIES: "Moral Stories",
            Source.CASEBOOK: "Quandary's casebook",
            Source.LIBRARY: "Quandary's library",
            Source.THEORY: f"{self.origin}, in Quandary's words",
            Source.LIST: self.origin,
            Source.POLICY: self.origin,
            Source.GENERATED: "Written by the AI",
            Source.ASKER: "Your own",
        }[self.source]
