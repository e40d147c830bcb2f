"""The conversation with the language model about one case."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder

from chains import prompts

Turn = tuple[str, str]  # "human" or "ai", and the text

_TEMPLATE = ChatPromptTemplate([("human", prompts.QUANDARY), MessagesPlaceholder("turns")])


def conversation(quandary: str, turns: Sequence[Turn] = ()) -> list[BaseMessage]:
    """Each writer puts its own preamble before this."""
    return _TEMPLATE.invoke({"quandary": quandary, "turns": list(turns)}).to_messages()
