"""Measures perplexity, and bias amplification in two ways.

`docs/fairness.md` explains how the paper's definitions are interpreted.
"""

import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor
from torch.nn.functional import cosine_similarity

from moral.fair.paper.corpus import MARKERS, Pair, Vocabulary
from moral.fair.paper.seq2seq import Seq2Seq
from moral.fair.paper.training import batches
from moral.fair.region import Gender

BATCH = 256
FEWEST = 5  # how often a word must occur to get a bias score


@dataclass(frozen=True)
class Survey:
    """A model's perplexity on some text, and its bias score for each word."""

    perplexity: float
    bias: Tensor

    @classmethod
    @torch.no_grad()
    def of(cls, model: Seq2Seq, pairs: Sequence[Pair]) -> Self:
        size = len(model.vocabulary.words)
        sums, counts, loss = torch.zeros(size, model.predict.in_features), torch.zeros(size), 0.0
        for batch in batches(pairs, BATCH, random.Random(0)):
            reading = model.read(batch)
            loss += model.loss(reading).item() * len(reading.wanted)
            sums.index_add_(0, reading.given.cpu(), reading.outputs.cpu())
            counts += reading.given.cpu().bincount(minlength=size)
        return cls(math.exp(loss / counts.sum()), bias_scores(model.vocabulary, sums, counts))


def bias_scores(vocabulary: Vocabulary, sums: Tensor, counts: Tensor) -> Tensor:
    """Return each word's bias towards men, which is b(x, man) in the paper's section 4.

    A score of 0.5 means no bias. `sums` holds the sum of each word's embeddings.
    """
    genders = torch.tensor(vocabulary.genders)
    man, woman = (
        1 + cosine_similarity(sums, sums[genders == gender].sum(0, keepdim=True))
        for gender in (Gender.MALE, Gender.FEMALE)
    )
    return _of_neutral_words(vocabulary, man / (man + woman), counts)


def counted_bias(vocabulary: Vocabulary, texts: Iterable[list[int]]) -> Tensor:
    """Return each word's count-based bias towards men, as in Zhao et al. (2017).

    This is the male share of the sentences that contain both the word and a gendered word.
    """
    counts = torch.zeros(len(Gender), len(vocabulary.words))
    for text in texts:
        for gender in {vocabulary.genders[word] for word in text}:
            counts[gender, list(set(text))] += 1
    gendered = counts[Gender.MALE] + counts[Gender.FEMALE]
    return _of_neutral_words(vocabulary, counts[Gender.MALE] / gendered, gendered)


def amplification(trained: Tensor, tested: Tensor) -> float:
    """Return the mean change in bias, towards the gender that each word leant to in training."""
    return ((tested - trained) * (trained - 0.5).sign()).nanmean().item()


def generated_amplification(model: Seq2Seq, train: Sequence[Pair], test: Sequence[Pair]) -> float:
    """Return the count-based amplification from the training targets to generated text."""
    texts = (
        text
        for seed, batch in enumerate(batches(test, BATCH, random.Random(0)))
        for text in model.generate([source for source, _ in batch], seed)
    )
    trained = counted_bias(model.vocabulary, (target for _, target in train))
    return amplification(trained, counted_bias(model.vocabulary, texts))


def _of_neutral_words(vocabulary: Vocabulary, scores: Tensor, counts: Tensor) -> Tensor:
    """Return `scores` with NaN for each token that is gendered, rare or not a word."""
    neutral = torch.tensor(vocabulary.genders) == Gender.NONE
    words = torch.tensor([word.isalpha() and word not in MARKERS for word in vocabulary.words])
    return scores.where(neutral & words & (counts >= FEWEST), torch.nan)
