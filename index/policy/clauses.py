"""Splits a document into clauses that make sense on their own."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from index.policy.blocks import GAP, MINOR, NUMBERING, Block, Kind, could_head
from index.sources import Location
from moral.sentences import passages, sentences

CLAUSE_WORDS = 120
FEWEST_WORDS = 3
_TITLE = re.compile(r"[A-Z][\w'&,-]*(?: [\w'&,-]+){0,4}")
_END = Block(Kind.HEADING, "")


@dataclass(frozen=True)
class Clause:
    text: str  # the document's own words, with GAP wherever some are left out
    section: tuple[str, ...] = ()  # the headings above it
    page: int | None = None

    @property
    def topic(self) -> str:
        return " > ".join(map(_unnumbered, self.section[-2:]))


@dataclass(frozen=True)
class Document:
    name: str
    collection: str  # the folder that it was added with, if any
    version: str  # a hash of its clauses
    url: str
    added_at: float
    clauses: tuple[Clause, ...]
    # Where the document and its collection were read from. Older records have neither.
    file: Location | None = None
    folder: Location | None = None

    @property
    def title(self) -> str:
        return f"{self.collection}/{self.name}" if self.collection else self.name

    @property
    def edition(self) -> str:
        return f"version {self.version} of {datetime.fromtimestamp(self.added_at, UTC).date()}"

    def cite(self, clause: Clause) -> str:
        names = [
            self.name,
            *(s for s in clause.section[-2:] if s.casefold() != self.name.casefold()),
        ]
        return ", ".join([*names, *([f"page {clause.page}"] if clause.page else []), self.edition])


def clauses_of(blocks: Iterable[Block]) -> Iterator[Clause]:
    """Yield the clauses in the blocks, each with its headings and any text that introduces it."""
    headings: list[Block] = []
    parents: list[Block] = []  # a list's lead-in, then the items above this one
    for block, after in pairwise([*_with_headings(blocks), _END]):
        if block.kind is Kind.HEADING:
            headings, parents = [*(h for h in headings if h.level < block.level), block], []
            continue
        section = tuple(heading.text.rstrip(":") for heading in headings if heading.text)
        if block.kind is Kind.PARAGRAPH:
            # A paragraph that ends in a colon also introduces the next paragraph.
            context = [p.text for p in parents[-1:] if p.text.endswith(":") and not p.level]
            parents = []
        else:
            parents = [p for p in parents if p.level < block.level or not p.level]
            context = [parent.text for parent in parents]
        if block.kind is Kind.ITEM:
            context = [*map(_unnumbered, section[-1:]), *context]
        *own, last = sentences(block.text)
        introduces = last.endswith(":") and after.kind is not Kind.HEADING
        if block.kind is not Kind.ROW:
            parents.append(Block(block.kind, last, block.level))
        text = block.text.removesuffix(last).strip() if introduces else block.text
        for piece in _pieces(_unnumbered(text)) if own or not introduces else ():
            if len(" ".join([*context, piece]).split()) >= FEWEST_WORDS:
                yield Clause(GAP.join([*context, piece]), section, block.page)


def _with_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the blocks, marking unstyled headings and demoting minor ones with no text below.

    People often type a heading as a short or numbered line and give it no style.
    """
    filled = [block for block in blocks if block.text or block.kind is Kind.HEADING]
    for before, block, after in zip([_END, *filled], filled, [*filled[1:], _END], strict=False):
        bare = _TITLE.fullmatch(_unnumbered(block.text)) and block.kind in (
            Kind.PARAGRAPH,
            Kind.ITEM,
        )
        listed = before.text.endswith(":") or before.kind is block.kind is Kind.ITEM
        over_prose = after.kind is Kind.PARAGRAPH and (
            after.text.endswith(":") or not could_head(after.text)
        )
        if bare and over_prose and not listed:
            yield Block(Kind.HEADING, block.text, MINOR)
        elif block.kind is after.kind is Kind.HEADING and block.level == MINOR:
            yield Block(Kind.PARAGRAPH, block.text, page=block.page)  # no text comes under it
        else:
            yield block


def _pieces(text: str) -> list[str]:
    """Split a long paragraph into nearly equal runs of whole sentences."""
    count = math.ceil(len(text.split()) / CLAUSE_WORDS)
    return (
        [text] if count < 2 else passages(text, min(CLAUSE_WORDS, len(text.split()) // count + 25))
    )


def _unnumbered(text: str) -> str:
    number = NUMBERING.match(text)
    return text[number.end() :] if number else text
