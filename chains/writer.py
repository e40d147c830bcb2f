"""The one thing that the chains ask of a language model: to fill a slot."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage


@dataclass(frozen=True)
class Slot:
    """A place in a reply, for sentences that start with words that the program chose."""

    messages: list["BaseMessage"]  # the conversation, ending with the request
    openings: tuple[str, ...]  # the first sentence starts with whichever the model prefers
    written: str = ""  # the reply up to here
    sentences: int = 1  # at most
    gerund: bool = False  # the opening is followed by an act, such as "telling her"
    seed: int = 0  # 0 asks for the likeliest text


class Writer(Protocol):
    def write(self, slot: Slot) -> list[str]:
        """Whole sentences, the opening included. None, if the model never reached a full stop."""

    def repair(self, slot: Slot) -> list[str]:
        """The same, under the detox decoder."""

    def odds(self, slot: Slot) -> list[float]:
        """For each opening, the log-odds that the model would choose it."""

    def forget(self) -> None:
        """Drop whatever is cached of anyone's text."""
