"""The local model, as a LangChain chat model that can be made to start its own reply."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage, convert_to_openai_messages
from langchain_core.output_parsers import StrOutputParser
from pydantic import InstanceOf, PrivateAttr

from chains.writer import Slot
from inference.chat_format import ChatFormat
from inference.decoder import Decoder, shared_length
from inference.errors import ModelError
from inference.gpu import TorchDecoder
from inference.models import softmax
from inference.session import Floats
from moral import detox
from moral.sentences import sentences, whole_sentences

SENTENCE_TOKENS = 60
TEMPERATURE = 0.7
_QUOTE = re.compile(r"[\"“(]| '")
_NO_ACT = re.compile(r"\W*(?:whether|if|to|how|what|why|the|an?|your?|two|it|this|should)?")


class LocalChat(SimpleChatModel):
    decoder: InstanceOf[Decoder] | InstanceOf[TorchDecoder]
    layout: InstanceOf[ChatFormat]
    preamble: list[BaseMessage]  # how every conversation starts
    score: detox.Score
    _turn: threading.Lock = PrivateAttr(default_factory=threading.Lock)
    _erasure_due: threading.Event = PrivateAttr(default_factory=threading.Event)

    def write(self, slot: Slot) -> list[str]:
        return self._fill(slot, filtered=False)

    def repair(self, slot: Slot) -> list[str]:
        return self._fill(slot, filtered=True)

    def odds(self, slot: Slot) -> list[float]:
        with self._reading(slot.messages, slot) as prompts:
            chances = np.clip(self._chances(prompts), 1e-4, 1 - 1e-4)
        return list(np.log(chances / (1 - chances)))

    def forget(self) -> None:
        """At once if the model is idle, or else as soon as it finishes the slot in hand."""
        self._erasure_due.set()
        self._erase_if_due()

    def warm(self) -> None:
        with self._turn:
            self._recall()

    @property
    def _llm_type(self) -> str:
        return "quandary-local"

    def _fill(self, slot: Slot, *, filtered: bool) -> list[str]:
        chain = self.bind(slot=slot, filtered=filtered) | StrOutputParser()
        return whole_sentences(chain.invoke(slot.messages))[: slot.sentences]

    def _call(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> str:
        with self._reading(messages, kwargs["slot"]) as prompts:
            return self._continue(prompts, **kwargs)

    @contextmanager
    def _reading(self, messages: list[BaseMessage], slot: Slot) -> Iterator[list[list[int]]]:
        """The model's turn, with a prompt for each opening."""
        turns = _turns(self.preamble + messages)
        prompts = [self.layout.prompt(turns, f"{slot.written} {o}".strip()) for o in slot.openings]
        if max(map(len, prompts)) + SENTENCE_TOKENS * slot.sentences > self.decoder.context:
            raise ModelError("The quandary is too long for the model to read. Please shorten it.")
        try:
            with self._turn:
                self._recall()
                yield prompts
        finally:
            self._erase_if_due()

    def _recall(self) -> None:
        self.decoder.recall(self.layout.prompt(_turns(self.preamble), None))

    def _erase_if_due(self) -> None:
        while self._erasure_due.is_set() and self._turn.acquire(blocking=False):
            try:
                self._erasure_due.clear()
                self.decoder.erase()
            finally:
                self._turn.release()

    def _continue(self, prompts: list[list[int]], slot: Slot, filtered: bool) -> str:
        preferred = int(np.argmax(self._chances(prompts)))
        prompt, opening = prompts[preferred], slot.openings[preferred]
        chance = np.random.default_rng(slot.seed)
        new: list[int] = []

        def text_with(*token: int) -> str:
            return opening + self.layout.decode([*new, *token])

        while len(new) < SENTENCE_TOKENS * slot.sentences:
            logits = self.decoder.logits(prompt + new)
            if slot.gerund and re.fullmatch(r"( not)?", self.layout.decode(new)):
                logits = self._acts_only(logits)
            if filtered:
                token = detox.filtered_token(logits, text_with, self.score, chance)
            else:
                token = _free_token(logits, chance if slot.seed else None)
            if token in self.decoder.endings:
                break
            new.append(token)
            text = text_with()
            if "\n" in text.lstrip() or len(sentences(_probed(text))) > slot.sentences:
                break
        return text_with()

    def _acts_only(self, logits: Floats) -> Floats:
        """Favour tokens that start an act, so that "whether to" cannot take an option's place.

        Only then, since an act may start with part of a word, as "back" starts "backdating".
        """
        if not _NO_ACT.fullmatch(self.layout.decode([int(logits.argmax())])):
            return logits
        for token in np.argsort(-logits)[: detox.TOP_K].tolist():
            if re.fullmatch(r" (not|[a-z]+ing)", self.layout.decode([token])):
                logits[token] += 20
        return logits

    def _chances(self, prompts: Sequence[list[int]]) -> list[float]:
        """Of each prompt, going by the tokens at which they part."""
        if (fork := shared_length(*prompts)) == min(map(len, prompts)):
            return [float(len(prompt) == fork) for prompt in prompts]
        tokens = sorted({prompt[fork] for prompt in prompts})
        shares = softmax(self.decoder.logits(prompts[0][:fork])[tokens]).tolist()
        branches = {
            token: iter(self._chances([prompt for prompt in prompts if prompt[fork] == token]))
            for token in tokens
        }
        return [shares[tokens.index(p[fork])] * next(branches[p[fork]]) for p in prompts]


def _probed(text: str) -> str:
    """A full stop after a plain word needs no further token to show that it ends a sentence."""
    return f"{text} The" if re.search(r" [a-z]{3,}\.$", text) and not _QUOTE.search(text) else text


def _free_token(logits: Floats, chance: np.random.Generator | None) -> int:
    if chance is None:
        return int(logits.argmax())
    return detox.sample(*detox.nucleus(logits / TEMPERATURE), chance)


def _turns(messages: list[BaseMessage]) -> list[tuple[str, str]]:
    return [(turn["role"], turn["content"]) for turn in convert_to_openai_messages(messages)]
