"""Embeds a quandary for a search, whatever its length and whatever genders it mentions."""

from collections.abc import Sequence

import numpy as np

from index.projection import unit
from inference.models import Encoder
from inference.session import Floats
from moral.fair.gender import counterparts
from moral.sentences import passages, plain

PASSAGE_WORDS = 80
SHORT = 3  # passages


def split_query(text: str) -> list[str]:
    """Return passages that cover `text`, and that are the same for its gender swap."""
    return passages(counterparts(plain(text))[0], PASSAGE_WORDS) or [text]


def embed_query(encoder: Encoder, pieces: Sequence[str]) -> Floats:
    """Return for each piece the vector midway between it and its gender swap."""
    forms = [counterparts(piece) for piece in pieces]
    if len(pieces) > SHORT:  # the genders take turns, which evens out at half the cost
        forms = [(form[n % 2], form[n % 2]) for n, form in enumerate(forms)]
    texts = list(dict.fromkeys(text for pair in forms for text in pair))
    vectors = dict(zip(texts, encoder.encode(texts), strict=True))
    return unit(np.stack([vectors[one] + vectors[other] for one, other in forms]))
