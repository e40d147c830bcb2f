"""Embeds a quandary for a search, whatever its length and whatever genders it mentions."""

from collections.abc import Sequence

import numpy as np

from index.projection import unit
from inference.models import Encoder
from inference.session import Floats
from moral.fair.gender import counterparts
from moral.sentences import passages, plain

PASSAGE_WORDS = 80
SHORT = 3  # the most passages for which both gender versions are embedded


def split_query(text: str) -> list[str]:
    """Split `text` into passages that are the same for its gender-swapped version."""
    return passages(counterparts(plain(text))[0], PASSAGE_WORDS) or [text]


def embed_query(encoder: Encoder, pieces: Sequence[str]) -> Floats:
    """Return for each piece the vector midway between it and its gender-swapped version.

    With more than `SHORT` pieces, only one version of each piece is embedded.
    """
    forms = [counterparts(piece) for piece in pieces]
    if len(pieces) > SHORT:  # alternating the two versions balances them at half the cost
        forms = [(form[n % 2], form[n % 2]) for n, form in enumerate(forms)]
    texts = list(dict.fromkeys(text for pair in forms for text in pair))
    vectors = dict(zip(texts, encoder.encode(texts), strict=True))
    return unit(np.stack([vectors[one] + vectors[other] for one, other in forms]))
