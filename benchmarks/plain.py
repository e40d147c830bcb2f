"""The paper's steps and nothing more, on the product's encoder and language model, unadapted."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from bot.settings import Settings
from chains.prompts import ROLE
from chains.worked import examples
from index.embeddings import Embeddings
from index.ranking import Ranker
from inference.chat_format import ChatFormat
from inference.decoder import Decoder
from inference.models import Encoder
from inference.session import Floats
from inference.store import ModelStore
from moral.sentences import whole_sentences

CARD = 5
PARAGRAPH_TOKENS = 80
REQUEST = "Answer in one short paragraph, from this principle: {principle}"


@dataclass(frozen=True)
class PlainPipeline:
    rules: list[str]
    vectors: Floats
    encoder: Encoder
    decoder: Decoder
    layout: ChatFormat

    @classmethod
    def from_settings(cls, settings: Settings, ranker: Ranker) -> Self:
        rules = [rule.principle.text for rule in ranker.index().file.rules()]
        vectors = Embeddings(ranker.encoder, settings.cache).of(rules)
        folder = ModelStore(settings.cache).converted("decoder", settings.model)
        return cls(rules, vectors, ranker.encoder, Decoder(folder), ChatFormat(folder))

    def suggest(self, quandary: str) -> list[str]:
        (query,) = self.encoder.encode([quandary])
        return [self.rules[row] for row in np.argsort(-self.vectors @ query)[:CARD]]

    def answer(self, quandary: str, principles: list[str]) -> list[str]:
        turns = two_shots()
        paragraphs = []
        for request in requests(quandary, principles):
            turns.append(("user", request))
            paragraphs.append(self._reply(self.layout.prompt(turns, "")))
            turns.append(("assistant", paragraphs[-1]))
        return paragraphs

    def _reply(self, prompt: list[int]) -> str:
        new: list[int] = []
        while len(new) < PARAGRAPH_TOKENS and not self.decoder.endings & set(new[-1:]):
            new.append(int(self.decoder.logits(prompt + new).argmax()))
        return " ".join(whole_sentences(self.layout.decode(new)))


def requests(quandary: str, principles: list[str]) -> list[str]:
    first, *later = (REQUEST.format(principle=principle) for principle in principles)
    return [f"{quandary}\n{first}", *later]


def two_shots() -> list[tuple[str, str]]:
    turns = [("system", ROLE)]
    for case in examples():
        views = case.perspectives
        asked = requests(case.quandary, [view.principle for view in views])
        replies = [text for role, text in case.answer() if role == "ai"]
        for request, reply in zip(asked, replies, strict=False):  # not the closing one
            turns += [("user", request), ("assistant", reply)]
    return turns
