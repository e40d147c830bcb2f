"""What the chains ask of a language model, whether it is local or hosted."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage


@dataclass(frozen=True)
class Line:
    start: str = ""  # its first words
    sentences: int = 1  # the most that it may have
    ends_before: tuple[str, ...] = ()  # it ends at a later sentence that starts in such a way


@dataclass(frozen=True)
class Form:
    """The shape of a reply. A local model is held to it, and a hosted one is told of it."""

    lines: tuple[Line, ...] = (Line(),)
    written: str = ""  # the paragraphs of the reply so far, which the lines follow
    unquotable: str = ""  # a text that the reply must put in other words

    def after_written(self, text: str) -> str:
        """Return the whole reply, given the text of the new lines."""
        return f"{self.written}\n\n{text}" if self.written else text


class ChatModel(SimpleChatModel):
    """A LangChain chat model that takes a `form` and a `seed`, which is 0 for the likeliest text.

    Every method may raise `ModelError`.
    """

    @abstractmethod
    def write(self, messages: list[BaseMessage], form: Form, seed: int = 0) -> str:
        """Return the reply to `messages`."""

    @abstractmethod
    def repair(self, messages: list[BaseMessage], written: str, seed: int) -> str:
        """Return the sentence that follows `written` in the reply, from the detox decoder."""

    @abstractmethod
    def chances(self, messages: list[BaseMessage], answers: Sequence[str]) -> list[float]:
        """Return the probability of each one-word answer to the question that ends `messages`."""

    @abstractmethod
    def aptness(
        self, messages: list[BaseMessage], control: list[BaseMessage], replies: Sequence[str]
    ) -> list[float]:
        """Return how well each reply suits `messages`, as a log-probability: near 0 if it is right.

        `control` makes the same request about nothing in particular. A reply that suits it as
        well is merely common.
        """

    def forget(self) -> None:
        """Drop whatever is cached of anyone's text."""

    @property
    def _llm_type(self) -> str:
        return "quandary"

    def _call(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> str:
        return self.write(messages, **kwargs)
