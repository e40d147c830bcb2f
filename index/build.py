"""Builds an index from corpora."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from index.contents import Corpus
from index.corpora import Rule, merge
from index.embeddings import Embeddings
from index.file import pack_corpora, write_index
from index.library import BUILT_IN, read_library
from index.projection import Projection, unit
from index.vectors import blank_index, pack
from inference.disk import naming_full_disk
from inference.session import Floats

SAMPLE = 10_000  # the most corpus pairs, and the most rules, used to fit the projection
CHUNK = 4096
APPLIES_WEIGHT = 0.5

_T = TypeVar("_T")


def build_index(
    path: Path, corpora: Sequence[Corpus], embeddings: Embeddings, *, only: bool
) -> None:
    """Write an index of the corpora and, unless `only`, of the built-in library."""
    rules = [rule for corpus in corpora for rule in corpus.rules]
    rules = merge(rules if only else [*rules, *read_library()])
    rules.sort(key=lambda rule: rule.principle.source)
    texts = [rule.principle.text for rule in rules]
    # The library's (situation, rule) pairs are enough to fit the projection if a corpus has none.
    pairs = _pairs(read_library())
    pairs += _sample(_pairs([rule for rule in rules if rule.principle.source not in BUILT_IN]))
    situations, their_rules = zip(*pairs, strict=True)
    with naming_full_disk(f"the embeddings in {embeddings.folder}", "set QUANDARY_CACHE"):
        embeddings.prepare([*texts, *situations, *their_rules])
    sample = embeddings.of(_sample(texts))
    paired = embeddings.of(their_rules)
    projection = Projection.from_pairs(embeddings.of(situations), paired, sample)
    codes = blank_index(projection.rules(sample if len(sample) > len(paired) else paired))
    for start in range(0, len(rules), CHUNK):
        codes.add(_vectors(rules[start : start + CHUNK], embeddings, projection))
    parts = pack(codes, projection, texts)
    with naming_full_disk(f"the index in {path.parent}"):
        write_index(path, rules, embeddings.encoder.name, only, parts | pack_corpora(corpora))


def _vectors(rules: Sequence[Rule], embeddings: Embeddings, projection: Projection) -> Floats:
    """Return the projected vector of each rule.

    Many built-in principles are abstract, so each one's vector is moved towards the situation in
    which it applies.
    """
    vectors = projection.rules(embeddings.of([rule.principle.text for rule in rules]))
    if own := [row for row, rule in enumerate(rules) if rule.principle.source in BUILT_IN]:
        applies = projection.situations(embeddings.of([rules[row].situations[0] for row in own]))
        vectors[own] = unit(vectors[own] + APPLIES_WEIGHT * applies)
    return vectors


def _pairs(rules: Sequence[Rule]) -> list[tuple[str, str]]:
    return [(situation, rule.principle.text) for rule in rules for situation in rule.situations]


def _sample(items: list[_T]) -> list[_T]:
    return random.Random(0).sample(items, min(SAMPLE, len(items)))
