"""Stand-ins for the neural models themselves, for testing what is built on them."""

import re
import zlib

import numpy as np

from chains.framing import WRONG
from chains.values import read_values
from moral.sentences import sentences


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
    """Forging is wrong and lying nearly so. Anything follows, except from the moon."""

    def wrongness(self, quandary, option):
        known = {"FORGE": 3, "lying": WRONG - 0.1, "SHOVE": -8}
        return next((odds for word, odds in known.items() if word in option), -9)

    def support(self, quandary, option, effect):
        return -5 if "moon" in effect else 5


class NamedValues:
    """A principle stands for the value whose key it holds."""

    def of(self, principle):
        return next((value for value in read_values() if value.key in principle), None)


class WordSides:
    """A text favours the option whose last word it holds."""

    def leanings(self, text, framing):
        return np.array([float(option.split()[-1] in text) for option in framing.options])

    def favoured(self, text, framing):
        leanings = self.leanings(text, framing)
        return framing.options[leanings.argmax()] if leanings.sum() == 1 else None


class ScriptedWriter:
    """Continues each opening with the next of its lines, and then with a filler of its own."""

    def __init__(self, lines=(), repairs=()):
        self.lines, self.repairs = list(lines), list(repairs)
        self.slots = []

    def write(self, slot):
        self.slots.append(slot)
        filler = f"filler{len(self.slots)}a filler{len(self.slots)}b?".translate(_NO_DIGITS)
        return self._fill(slot, self.lines.pop(0) if self.lines else filler)

    def odds(self, slot):
        said = self.write(slot)
        return [float(opening in said) for opening in slot.openings]

    def repair(self, slot):
        self.slots.append(slot)
        return self._fill(slot, self.repairs.pop(0))

    def _fill(self, slot, line):
        chosen = any(line.startswith(opening) for opening in slot.openings)
        return sentences(line if chosen else f"{slot.openings[0]} {line}") if line else []


_NO_DIGITS = str.maketrans("0123456789", "abcdefghij")
