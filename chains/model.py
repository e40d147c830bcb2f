"""What the chains ask of a language model, whether it is local or hosted."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage


@dataclass(frozen=True)
class Form:
    """The shape of a reply. A local model is held to it, and a hosted one follows the prompt."""

    starts: tuple[str, ...] = ("",)  # how each line begins
    sentences: int = 1  # the most that a line may have
    unquotable: str = ""  # a text that the reply must put in other words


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

    def forget(self) -> None:
        """Drop whatever is cached of anyone's text."""

    @property
    def _llm_type(self) -> str:
        return "quandary"

    def _call(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> str:
        return self.write(messages, **kwargs)
