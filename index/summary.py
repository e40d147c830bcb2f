"""What an index holds."""

from dataclasses import dataclass

from index.principle import Source

CORPORA = (Source.SOCIAL_CHEM, Source.MORAL_STORIES)


@dataclass(frozen=True)
class Summary:
    encoder: str
    counts: dict[Source, int]
    only: bool = False  # built with `--only`, so nothing may be added to it unasked

    @property
    def missing(self) -> list[Source]:
        return [corpus for corpus in CORPORA if not self.counts.get(corpus)]
