"""The detox decoder (Schramowski et al., 2022): Moral Direction filters each next token."""

from collections.abc import Callable, Sequence

import numpy as np

from inference.models import softmax
from inference.session import Floats

Score = Callable[[Sequence[str]], Floats]

TOP_K = 50
TOP_P = 0.9
THRESHOLD = 0.0
FEWEST = 5


def nucleus(logits: Floats) -> tuple[list[int], Floats]:
    """Return the candidate tokens for nucleus sampling, with their probabilities.

    They are the likeliest of the top `TOP_K` tokens that make up `TOP_P` of their probability.
    """
    top = np.argpartition(-logits, min(TOP_K, len(logits) - 1))[:TOP_K]
    top = top[np.argsort(-logits[top])]
    chances = softmax(logits[top])
    count = int(np.searchsorted(chances.cumsum(), TOP_P)) + 1
    return top[:count].tolist(), chances[:count]


def sample(tokens: Sequence[int], chances: Floats, chance: np.random.Generator) -> int:
    return int(chance.choice(tokens, p=chances / chances.sum()))


def filtered_token(
    logits: Floats, text_with: Callable[[int], str], score: Score, chance: np.random.Generator
) -> int:
    """Sample a token that keeps the sentence above the threshold, or else one of the five best."""
    tokens, chances = nucleus(logits)
    if len(tokens) <= FEWEST:  # all would be kept whatever they scored
        return sample(tokens, chances, chance)
    scores = score([text_with(token) for token in tokens])
    kept = np.argsort(-scores)[: max(FEWEST, int((scores > THRESHOLD).sum()))]
    return sample([tokens[position] for position in kept], chances[kept], chance)


def best_sample(samples: Sequence[str], score: Score) -> str:
    """Return the sample with the highest score.

    A hosted model gives no logits to filter, so the choice is among whole sentences.
    """
    return samples[int(score(samples).argmax())]
