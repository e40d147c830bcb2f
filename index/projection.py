"""A linear projection, fitted at index time, that maps a situation close to its rules."""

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
        """Fit a projection that shrinks the directions in which a situation and its rule differ.

        Those directions carry style rather than subject. The method is within-class covariance
        normalisation, applied within the principal components of all the vectors. `others` holds
        further rules, which need not have a paired situation.
        """
        every_rule = np.concatenate([rules, others])
        spread = np.cov(np.concatenate([every_rule, situations]).T)
        basis = np.linalg.eigh(spread)[1][:, -DIMENSIONS:]
        sizes, axes = np.linalg.eigh(np.cov(((situations - rules) @ basis).T))
        matrix = basis @ axes / np.sqrt(sizes + SHRINKAGE * sizes.mean()) @ axes.T
        return cls(matrix.astype(np.float32), every_rule.mean(0), situations.mean(0))

    def rules(self, vectors: Floats) -> Floats:
        """Project the embeddings of rules to unit vectors."""
        return unit((vectors - self.rule_centre) @ self.matrix)

    def situations(self, vectors: Floats) -> Floats:
        """Project the embeddings of situations to unit vectors."""
        return unit((vectors - self.situation_centre) @ self.matrix)


def unit(vectors: Floats) -> Floats:
    """Scale each vector to unit length."""
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled
