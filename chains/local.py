"""The local model, as a LangChain chat model that can be made to start its own reply."""

import re
import threading
from collections.abc import Sequence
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
from inference.session import Floats
from moral import detox
from moral.sentences import sentences, whole_sentences

SENTENCE_TOKENS = 60
TEMPERATURE = 0.7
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
        try:
            with self._turn:
                self._recall()
                return self._continue(_turns(self.preamble + messages), **kwargs)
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

    def _continue(self, turns: list[tuple[str, str]], slot: Slot, filtered: bool) -> str:
        prompts = [self.layout.prompt(turns, f"{slot.written} {o}".strip()) for o in slot.openings]
        limit = SENTENCE_TOKENS * slot.sentences
        if max(map(len, prompts)) + limit > self.decoder.context:
            raise ModelError("The quandary is too long for the model to read. Please shorten it.")
        preferred = self._preferred(prompts)
        prompt, opening = prompts[preferred], slot.openings[preferred]
        chance = np.random.default_rng(slot.seed)
        new: list[int] = []

        def text_with(*token: int) -> str:
            return opening + self.layout.decode([*new, *token])

        while len(new) < limit:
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
            if "\n" in text.lstrip() or len(sentences(text)) > slot.sentences:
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

    def _preferred(self, prompts: Sequence[list[int]]) -> int:
        """The prompt that is left after taking the likeliest token wherever they part."""
        left = list(prompts)
        while (fork := shared_length(*left)) < min(map(len, left)):
            logits = self.decoder.logits(left[0][:fork])
            best = max((prompt[fork] for prompt in left), key=lambda token: logits[token])
            left = [prompt for prompt in left if prompt[fork] == best]
        return prompts.index(min(left, key=len))


def _free_token(logits: Floats, chance: np.random.Generator | None) -> int:
    if chance is None:
        return int(logits.argmax())
    return detox.sample(*detox.nucleus(logits / TEMPERATURE), chance)


def _turns(messages: list[BaseMessage]) -> list[tuple[str, str]]:
    return [(turn["role"], turn["content"]) for turn in convert_to_openai_messages(messages)]
