"""Scores texts by the rare words that they share with a query.

This catches specific words that an embedding loses, such as "fiancé", "inheritance" and "tip".
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

STEM_LETTERS = 5  # "betray", "betrayed" and "betrayal" are one word


def _stems(text: str) -> set[str]:
    return {word[:STEM_LETTERS] for word in re.findall(r"[^\W\d]{3,}", text.casefold())}


@dataclass(frozen=True)
class Lexicon:
    rarity: dict[str, float]  # inverse document frequency

    @classmethod
    def from_texts(cls, texts: Sequence[str]) -> Self:
        counts = Counter(stem for text in texts for stem in _stems(text))
        return cls({stem: math.log((len(texts) + 1) / count) for stem, count in counts.items()})

    def overlap(self, query: str, texts: Sequence[str]) -> list[float]:
        """Return the cosine between the query's words and each text's, weighted by rarity."""
        asked = self._vector(query)
        vectors = map(self._vector, texts)
        return [sum(weight * asked.get(stem, 0) for stem, weight in v.items()) for v in vectors]

    def _vector(self, text: str) -> dict[str, float]:
        weights = {stem: self.rarity[stem] for stem in _stems(text) if stem in self.rarity}
        length = math.hypot(*weights.values())
        return {stem: weight / length for stem, weight in weights.items()}
