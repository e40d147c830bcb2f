"""A conversation with the language model about one quandary."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from langchain_core.messages import BaseMessage
from langchain_core.output_parsers import StrOutputParser
from langchain_core.runnables import RunnableLambda

from chains import prompts
from chains.interface import Exchange
from chains.model import ChatModel, Form

ROOM = 17_000  # characters of a case that fit in the local model's context, with a reply
HISTORY = 4_000


@dataclass(frozen=True)
class Dialogue:
    model: ChatModel
    preamble: Sequence[BaseMessage]  # the instructions and the worked examples
    quandary: str
    turns: tuple[str, ...] = ()  # requests and their replies, in turn
    advice: tuple[str, ...] = ()  # the casebook's, which the model reads before the quandary

    def ask(self, request: str, form: Form, seed: int = 0) -> str:
        """Return the model's reply, without adding it to the conversation."""
        model = self.model.bind(form=form, seed=seed)
        return (RunnableLambda(self.messages) | model | StrOutputParser()).invoke(request)

    def chances(self, request: str, answers: Sequence[str]) -> list[float]:
        return self.model.chances(self.messages(request), answers)

    def aptness(self, request: str, replies: Sequence[str]) -> list[float]:
        control = replace(self, quandary=prompts.NO_QUANDARY).messages(request)
        return self.model.aptness(self.messages(request), control, replies)

    def after(self, request: str, reply: str) -> Self:
        """Return the conversation with one more exchange."""
        return replace(self, turns=(*self.turns, request, reply))

    def messages(self, request: str) -> list[BaseMessage]:
        first, *rest = *self.turns, request
        opening = prompts.opening(self.quandary, first, self.advice)
        return [*self.preamble, *prompts.exchanges(opening, *rest)]


def read_pair(reply: str) -> tuple[str, str] | None:
    """Return what follows "A:" and "B:" at the start of lines, whatever markup surrounds them."""
    first, second = (rf"^[\W_]*{label}(?: \(.*?\)(?=[*_]*:))?[*_]*[:.)][*_]*\s*" for label in "AB")
    found = re.search(rf"(?m){first}(.+)\s+{second}(\S[\s\S]*)", reply)
    return (found[1].strip(), " ".join(found[2].split())) if found else None


def latest(history: Sequence[Exchange], taken: str) -> list[Exchange]:
    """Return as many of the latest exchanges as fit in the model's context beside `taken`."""
    room, kept = min(HISTORY, ROOM - len(taken)), list[Exchange]()
    for exchange in reversed(history):
        room -= len(exchange.reply) + len(exchange.request.text if exchange.request else "")
        if room < 0:
            break
        kept.insert(0, exchange)
    return kept
