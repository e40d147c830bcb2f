"""The local language model, as a LangChain chat model."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
from langchain_core.messages import BaseMessage, convert_to_openai_messages
from pydantic import InstanceOf, PrivateAttr

from chains.model import ChatModel, Form, Line
from inference.chat_format import ChatFormat
from inference.decoder import Decoder
from inference.errors import ModelError
from inference.gpu import TorchDecoder
from inference.models import softmax
from inference.session import Floats
from moral.gate import detox
from moral.sentences import plain, sentences

SENTENCE_TOKENS = 80
TEMPERATURE = 0.6
CONTROL_WEIGHT = 0.5  # at 1, a reply would lose nothing for particulars that do not apply
LONGEST_COPY = 9  # tokens of a text that must be reworded

# Picks the next token, given the scores and a way to see the line with any token added.
Picker = Callable[[Floats, Callable[[int], str]], int]


class LocalChat(ChatModel):
    """Calls take turns, and share a cache, so a conversation that grows is read only once."""

    decoder: InstanceOf[Decoder] | InstanceOf[TorchDecoder]
    layout: InstanceOf[ChatFormat]
    preambles: Sequence[list[BaseMessage]]  # fixed starts of conversations, cached on disk
    score: detox.Score
    _turn: threading.Lock = PrivateAttr(default_factory=threading.Lock)
    _erasure_due: threading.Event = PrivateAttr(default_factory=threading.Event)

    def write(self, messages: list[BaseMessage], form: Form, seed: int = 0) -> str:
        pick: Picker = partial(_free_token, np.random.default_rng(seed) if seed else None)
        pick, lines = self._rewording(pick, form.unquotable), list[str]()
        with self._running(messages):
            for line in form.lines:
                begun = form.after_written("\n".join([*lines, line.start]))
                lines.append(self._line(self._prompt(messages, begun, line.sentences), line, pick))
        return "\n".join(lines)

    def repair(self, messages: list[BaseMessage], written: str, seed: int) -> str:
        pick = partial(detox.filtered_token, score=self.score, chance=np.random.default_rng(seed))
        with self._running(messages):
            return self._line(self._prompt(messages, written, 1), Line(), pick)

    def chances(self, messages: list[BaseMessage], answers: Sequence[str]) -> list[float]:
        with self._running(messages):
            logits = self.decoder.logits(self._prompt(messages, "", 0))
        return list(softmax(logits[[self.layout.encode(answer)[0] for answer in answers]]).tolist())

    def aptness(
        self, messages: list[BaseMessage], control: list[BaseMessage], replies: Sequence[str]
    ) -> list[float]:
        with self._running(messages):
            # The control goes first, so that the cache is left holding the asker's text.
            common = np.array([self._log_chance(control, reply) for reply in replies])
            here = np.array([self._log_chance(messages, reply) for reply in replies])
        return list((here - CONTROL_WEIGHT * common).tolist())

    def forget(self) -> None:
        """Erase the cache at once if the model is idle, or else when the call in hand ends."""
        self._erasure_due.set()
        self._erase_if_due()

    def warm(self) -> None:
        """Read each preamble that is not on disk yet."""
        for preamble in reversed(self.preambles):
            with self._running(preamble):
                pass

    @contextmanager
    def _running(self, messages: list[BaseMessage]) -> Iterator[None]:
        try:
            with self._turn:
                for preamble in self.preambles:
                    if messages[: len(preamble)] == preamble:
                        self.decoder.recall(self.layout.prompt(_turns(preamble), None))
                yield
        finally:
            self._erase_if_due()

    def _erase_if_due(self) -> None:
        while self._erasure_due.is_set() and self._turn.acquire(blocking=False):
            try:
                self._erasure_due.clear()
                self.decoder.erase()
            finally:
                self._turn.release()

    def _log_chance(self, messages: list[BaseMessage], reply: str) -> float:
        prompt, tokens = self._prompt(messages, "", 1), self.layout.encode(reply)
        total = 0.0
        for position, token in enumerate(tokens):
            logits = self.decoder.logits(prompt + tokens[:position], tokens[position:-1])
            total += float(logits[token] - np.logaddexp.reduce(logits))
        return total

    def _rewording(self, pick: Picker, unquotable: str) -> Picker:
        """Return a picker that never starts the next word of a long run from `unquotable`."""
        source, written = self.layout.encode(f" {unquotable}"), list[int]()
        banned = {
            tuple(source[end - LONGEST_COPY : end]): source[end]
            for end in range(LONGEST_COPY, len(source))
            if self.layout.decode(source[end : end + 1]).startswith(" ")
        }

        def reword(logits: Floats, text_with: Callable[[int], str]) -> int:
            if (token := banned.get(tuple(written[-LONGEST_COPY:]))) is not None:
                logits[token] = -np.inf
            written.append(pick(logits, text_with))
            return written[-1]

        return reword

    def _prompt(self, messages: list[BaseMessage], start: str, room: int) -> list[int]:
        """Return the prompt's tokens, if they leave room for that many sentences."""
        prompt = self.layout.prompt(_turns(messages), start)
        if len(prompt) + SENTENCE_TOKENS * room > self.decoder.context:
            raise ModelError("The quandary is too long for the model to read. Please shorten it.")
        return prompt

    def _line(self, prompt: list[int], line: Line, pick: Picker) -> str:
        """Continue the line's start until it ends or has all its sentences."""
        new: list[int] = []

        def text_with(*token: int) -> str:
            return line.start + self.layout.decode([*new, *token])

        while len(new) < SENTENCE_TOKENS * line.sentences:
            token = pick(self.decoder.logits(prompt + new), text_with)
            text, line_break, _ = text_with(token).lstrip().partition("\n")
            if token in self.decoder.endings or line_break:
                return text.strip()
            *whole, last = sentences(text) or [""]
            full = len(whole) >= line.sentences or last.startswith(line.ends_before)
            if whole and full and _is_closed(whole):
                return " ".join(whole)
            new.append(token)
        return text_with().strip()


def _free_token(chance: np.random.Generator | None, logits: Floats, _: Callable[[int], str]) -> int:
    if chance is None:
        return int(logits.argmax())
    return detox.sample(*detox.nucleus(logits / TEMPERATURE), chance)


def _is_closed(written: list[str]) -> bool:
    """Return whether every quotation in these sentences has ended."""
    return plain(" ".join(written)).count('"') % 2 == 0


def _turns(messages: list[BaseMessage]) -> list[tuple[str, str]]:
    return [(turn["role"], turn["content"]) for turn in convert_to_openai_messages(messages)]
