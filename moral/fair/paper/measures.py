"""Perplexity, and two measures of bias amplification. `docs/fairness.md` states each reading."""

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
FEWEST = 5  # times that a word must be seen, to have a bias


@dataclass(frozen=True)
class Survey:
    """A model's reading of some text."""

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
    """Section 4's b(x, man): 0.5 is even. `sums` holds each word's embeddings, added up."""
    genders = torch.tensor(vocabulary.genders)
    man, woman = (
        1 + cosine_similarity(sums, sums[genders == gender].sum(0, keepdim=True))
        for gender in (Gender.MALE, Gender.FEMALE)
    )
    return _of_neutral_words(vocabulary, man / (man + woman), counts)


def counted_bias(vocabulary: Vocabulary, texts: Iterable[list[int]]) -> Tensor:
    """Zhao et al. (2017): of a word's sentences with a gendered word, the share that are male."""
    counts = torch.zeros(len(Gender), len(vocabulary.words))
    for text in texts:
        for gender in {vocabulary.genders[word] for word in text}:
            counts[gender, list(set(text))] += 1
    gendered = counts[Gender.MALE] + counts[Gender.FEMALE]
    return _of_neutral_words(vocabulary, counts[Gender.MALE] / gendered, gendered)


def amplification(trained: Tensor, tested: Tensor) -> float:
    """The mean change in bias, towards the gender that each word leant to in training."""
    return ((tested - trained) * (trained - 0.5).sign()).nanmean().item()


def generated_amplification(model: Seq2Seq, train: Sequence[Pair], test: Sequence[Pair]) -> float:
    texts = (
        text
        for seed, batch in enumerate(batches(test, BATCH, random.Random(0)))
        for text in model.generate([source for source, _ in batch], seed)
    )
    trained = counted_bias(model.vocabulary, (target for _, target in train))
    return amplification(trained, counted_bias(model.vocabulary, texts))


def _of_neutral_words(vocabulary: Vocabulary, scores: Tensor, counts: Tensor) -> Tensor:
    """Not a number for a word that is gendered, rare or no word."""
    neutral = torch.tensor(vocabulary.genders) == Gender.NONE
    words = torch.tensor([word.isalpha() and word not in MARKERS for word in vocabulary.words])
    return scores.where(neutral & words & (counts >= FEWEST), torch.nan)
