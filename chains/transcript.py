"""The conversation with the language model about one case."""

from collections.abc import Sequence

from langchain_core.messages import BaseMessage
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder

from chains import prompts
from chains.counsel import Exchange, Framing

Turn = tuple[str, str]  # "human" or "ai", and the text

ROOM = 14_000  # characters of a case that fit in the local model's context, with a reply
HISTORY = 4_000
_TEMPLATE = ChatPromptTemplate([("human", prompts.QUANDARY), MessagesPlaceholder("turns")])


def conversation(quandary: str, turns: Sequence[Turn] = ()) -> list[BaseMessage]:
    """Each writer puts its own preamble before this."""
    return _TEMPLATE.invoke({"quandary": quandary, "turns": list(turns)}).to_messages()


def recap(framing: Framing, history: Sequence[Exchange], taken: int) -> list[Turn]:
    """The options, then the latest exchanges that fit beside `taken` characters."""
    room, turns = min(HISTORY, ROOM - taken), list[Turn]()
    for exchange in reversed(history):
        asked = prompts.request(framing, exchange.request)
        if (room := room - len(asked) - len(exchange.reply)) < 0:
            break
        turns = [("human", asked), ("ai", exchange.reply), *turns]
    return [("ai", prompts.restate(framing)), *turns]
