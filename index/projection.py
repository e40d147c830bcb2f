"""A linear adapter, fitted at index time, that brings a situation close to its rules."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from inference.session import Floats

DIMENSIONS = 512  # at a byte each, 300,000 rules take 154 MB
SHRINKAGE = 6.0


@dataclass(frozen=True)
class Projection:
    matrix: Floats
    rule_centre: Floats
    situation_centre: Floats

    @classmethod
    def from_pairs(cls, situations: Floats, rules: Floats, others: Floats) -> Self:
        """Play down the directions in which a situation and its own rule tend to differ.

        Those carry style and not subject. This is within-class covariance normalisation, inside
        the principal components of all the vectors, `others` being rules with or without a pair.
        """
        every_rule = np.concatenate([rules, others])
        spread = np.cov(np.concatenate([every_rule, situations]).T)
        basis = np.linalg.eigh(spread)[1][:, -DIMENSIONS:]
        sizes, axes = np.linalg.eigh(np.cov(((situations - rules) @ basis).T))
        matrix = basis @ axes / np.sqrt(sizes + SHRINKAGE * sizes.mean()) @ axes.T
        return cls(matrix.astype(np.float32), every_rule.mean(0), situations.mean(0))

    def rules(self, vectors: Floats) -> Floats:
        return unit((vectors - self.rule_centre) @ self.matrix)

    def situations(self, vectors: Floats) -> Floats:
        return unit((vectors - self.situation_centre) @ self.matrix)


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled
