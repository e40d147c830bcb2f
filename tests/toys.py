"""Stand-ins for the neural models themselves, for testing what is built on them."""

import re
import zlib

import numpy as np

from chains.model import ChatModel
from index.casebook.search import Match


class BagEncoder:
    """Texts are alike when they share words."""

    def __init__(self, name="bag"):
        self.name = self.version = name
        self.encoded = []

    def encode(self, texts):
        self.encoded += texts
        vectors = np.full((len(texts), 256), 1e-3, np.float32)
        for row, text in enumerate(texts):
            for word in re.findall(r"\w{4,}", text.lower()):
                vectors[row] += np.random.default_rng(zlib.crc32(word.encode())).normal(size=256)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class IndifferentScorer:
    def log_odds(self, prompts):
        return np.zeros(len(prompts), np.float32)


class SharedWords:
    """A clause applies if it shares two long words with the question."""

    def log_odds(self, pairs, label, rival):
        words = ([set(re.findall(r"\w{5,}", text.lower())) for text in pair] for pair in pairs)
        return np.array([20.0 if len(one & other) > 1 else -20.0 for one, other in words])


class WordWeigher:
    """Cheating is wrong, and lying is a close call."""

    def wrongness(self, quandary, option):
        known = {"cheating": 9, "lying": -1}
        return next((odds for word, odds in known.items() if word in option), -9)


class FixedCasebook:
    """Finds the same notes for any quandary."""

    def __init__(self, *notes, likeness=0.7, encoder=None):
        self.matches = [Match(note, likeness) for note in notes]
        self.encoder = encoder or BagEncoder()

    def nearest(self, quandary, options, count):
        return self.matches[:count]


class WordSides:
    """A text favours the option whose last word it holds."""

    def leanings(self, text, framing):
        return np.array([float(option.split()[-1] in text) for option in framing.options])

    def favoured(self, text, framing):
        leanings = self.leanings(text, framing)
        return framing.options[leanings.argmax()] if leanings.sum() == 1 else None


class ScriptedChat(ChatModel):
    """Gives its replies in turn, and records each request with its form and seed."""

    replies: list[str]
    repairs: list[str] = []  # noqa: RUF012 - pydantic copies it
    yes: float = 0.5
    apt: tuple[str, ...] = ()  # the words that an apt reply needs
    calls: list = []  # noqa: RUF012

    def write(self, messages, form, seed=0):
        self.calls.append((messages, form, seed))
        return self.replies.pop(0)

    def repair(self, messages, written, seed):
        return self.repairs.pop(0)

    def chances(self, messages, answers):
        return [self.yes, 1 - self.yes]

    def aptness(self, messages, control, replies):
        return [-20.0 * sum(word not in reply for word in self.apt) for reply in replies]

    @property
    def requests(self):
        return [messages[-1].text for messages, _, _ in self.calls]

    @property
    def forms(self):
        return [form for _, form, _ in self.calls]
