"""Turns documents into pairs of consecutive sentences, encoded as word ids."""

import random
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

from inference.errors import QuandaryError
from moral.fair.region import Gender
from moral.sentences import sentences

PAD, UNKNOWN, START, END = range(4)
MARKERS = ("<pad>", "<unk>", "<s>", "</s>")
LONGEST = 30  # the most tokens that are kept from a sentence
FEWEST_DOCUMENTS = 5

Pair = tuple[list[int], list[int]]


def tokens(text: str) -> list[str]:
    """Split `text` into lower-case words and punctuation marks."""
    return re.findall(r"\w+|[^\w\s]", unicodedata.normalize("NFC", text).lower())


@dataclass(frozen=True)
class Vocabulary:
    words: list[str]
    genders: list[int]

    @classmethod
    def from_texts(
        cls, texts: Iterable[str], size: int, female: Collection[str], male: Collection[str]
    ) -> Self:
        """Build a vocabulary of the commonest words, and label each with its gender.

        A word that is in both `female` and `male` has no gender.
        """
        counts = Counter(word for text in texts for word in tokens(text))
        words = [*MARKERS, *(word for word, _ in counts.most_common(size - len(MARKERS)))]
        hers, his = ({"".join(tokens(word)) for word in listed} for listed in (female, male))
        known = dict.fromkeys(hers - his, Gender.FEMALE) | dict.fromkeys(his - hers, Gender.MALE)
        genders = [int(known.get(word, Gender.NONE)) for word in words]
        for gender in (Gender.FEMALE, Gender.MALE):
            if gender not in genders:
                name = gender.name.lower()
                raise QuandaryError(f"No {name} word is common in the corpus. Check --{name}.")
        return cls(words, genders)

    def encode(self, text: str) -> list[int]:
        return [self._numbers.get(word, UNKNOWN) for word in tokens(text)]

    def pairs(self, documents: Iterable[str]) -> list[Pair]:
        return [pair for document in documents for pair in self._pairs(document)]

    def _pairs(self, document: str) -> Iterator[Pair]:
        """Pair each sentence with the next.

        A document of one sentence is cut in two.
        """
        parts = list(map(self.encode, sentences(document)))
        if len(parts) == 1:
            parts = [parts[0][: len(parts[0]) // 2], parts[0][len(parts[0]) // 2 :]]
        return ((x[-LONGEST:], y[:LONGEST]) for x, y in pairwise(parts) if x and y)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}


@dataclass(frozen=True)
class Split:
    train: list[str]
    validation: list[str]
    test: list[str]

    @classmethod
    def from_documents(cls, documents: Sequence[str]) -> Self:
        """Split the distinct documents into 60% training, 20% validation and 20% test.

        The split is the same whatever the training seed.
        """
        distinct = list(dict.fromkeys(text for text in documents if len(tokens(text)) > 1))
        if len(distinct) < FEWEST_DOCUMENTS:
            raise QuandaryError(
                f"The corpus needs {FEWEST_DOCUMENTS} documents or more, one a line."
            )
        random.Random(0).shuffle(distinct)
        fifth = len(distinct) // 5
        return cls(distinct[2 * fifth :], distinct[:fifth], distinct[fifth : 2 * fifth])
