"""Defines a principle and the sources that it can come from."""

from dataclasses import dataclass
from enum import StrEnum


class Source(StrEnum):
    SOCIAL_CHEM = "social-chem"
    MORAL_STORIES = "moral-stories"
    CASEBOOK = "casebook"  # the principle of an option in one of the project's notes
    LIBRARY = "library"  # the project's own rules of thumb
    THEORY = "theory"  # the project's own wording of an ethical tradition
    LIST = "list"  # a file that the operator indexed
    POLICY = "policy"  # a clause quoted from the organisation's own documents
    GENERATED = "generated"
    ASKER = "asker"


@dataclass(frozen=True)
class Principle:
    text: str
    source: Source
    origin: str = ""  # a theory's tradition, a list's file name, or a clause's citation
    agreement: float | None = None  # Social-Chem's estimate: 3 if most agree, 4 if nearly all do
    score: float = 0.0  # relevance to the current quandary; higher is better
    side: str = ""  # the option that it supports, or "" if it favours neither
    url: str = ""  # where a clause can be read
    tempting: bool = False  # the value behind a wrong option; it supports the other option

    @property
    def credit(self) -> str:
        """Return the name of the source as it is shown to a reader."""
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
