"""Turns lines of plain text or PDF into blocks.

These formats have no structure, so headings and lists are recognised by their appearance.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from index.policy.blocks import BULLET, MINOR, NUMBERING, Block, Kind, could_head, tidy

_RULED = re.compile(r"[-=_*~]{3,}")
_CONTENTS = re.compile(r".*(?:\. ?){5,}\d+")
BARE_HEADING = 5  # words. A longer line may be a rule that lacks its full stop
WRAPPED = range(55, 121)  # the length of the longest line, if a text file is hard-wrapped


@dataclass(frozen=True)
class Line:
    text: str
    indent: int = 0  # in steps of about two characters
    apart: bool = False  # a gap or a short line comes before it
    rank: int = 0  # the heading level that its font or underline implies; 0 for body text
    page: int | None = None


def read_text(text: str) -> Iterator[Block]:
    raw = text.expandtabs(4).splitlines()
    width = max(map(len, raw), default=0)
    lines: list[Line] = []
    for before, line in pairwise(["", *raw]):
        if _RULED.fullmatch(words := tidy(line)):
            if before.strip() and lines:
                lines[-1] = replace(lines[-1], rank=1 if "=" in words else 2)
        elif words:
            room = len(before.rstrip()) + len(words.split()[0]) < width - 8
            apart = width not in WRAPPED or (room and not words[0].islower())
            indent = (len(line) - len(line.lstrip())) // 2
            lines.append(Line(words, indent, apart or not before.strip()))
    return assemble(lines)


def assemble(parts: Sequence[Line | Block]) -> Iterator[Block]:
    """Join wrapped lines and yield them as headings, list items and paragraphs.

    Parts that are already blocks, such as a table's rows, pass through unchanged.
    """
    lines = [part for part in parts if isinstance(part, Line)]
    words = Counter(
        word for line in lines for word in re.findall(r"\w+(?:-\w+)?", line.text.lower())
    )
    joined = list(_joined(parts, words))
    indents = Counter(
        p.indent for p in joined if isinstance(p, Line) and not p.rank and not BULLET.match(p.text)
    )
    margin = min((indent for indent, n in indents.items() if 5 * n >= indents.total()), default=0)
    for part, after in pairwise([*joined, None]):
        if isinstance(part, Line) and not _CONTENTS.fullmatch(part.text):
            yield _block(part, after, margin)
        elif isinstance(part, Block):
            yield part


def _joined(parts: Iterable[Line | Block], words: Counter[str]) -> Iterator[Line | Block]:
    last: Line | Block | None = None
    for part in parts:
        if isinstance(part, Line) and isinstance(last, Line) and _runs_on(last, part):
            text = _unwrapped(last.text, part.text, words)
            last = replace(last, text=text, rank=min(last.rank, part.rank))
            continue
        yield from [last] if last else []
        last = part
    yield from [last] if last else []


def _runs_on(last: Line, line: Line) -> bool:
    """Return whether `line` continues the same block as `last`.

    A bold sentence may fill a whole line of a paragraph without being a heading.
    """
    emphasis = {last.rank, line.rank} == {0, MINOR} and not could_head(last.text)
    mid_sentence = {last.rank, line.rank} == {0, MINOR} and line.text[0].islower()
    alike = line.rank == last.rank or mid_sentence or (emphasis and last.rank == MINOR)
    return alike and not line.apart and not BULLET.match(line.text)


def _unwrapped(start: str, rest: str, words: Counter[str]) -> str:
    """Join two wrapped lines, removing a hyphen that only splits a word.

    The hyphen stays if the word looks like a compound, judging by the document's other words and by
    common prefixes, or if the next line does not start in lower case.
    """
    broken, going_on = re.search(r"(\w+)-$", start[-40:]), re.match(r"\w+", rest)
    if not (broken and going_on):
        return f"{start} {rest}"
    first, second = broken[1].lower(), going_on[0].lower()
    both_are_words = min(words[first], words[second]) > 1 and len(first) > 3 and len(second) > 2
    compound = words[f"{first}-{second}"] or both_are_words or first in ("non", "self", "well")
    kept = not rest[0].islower() or (compound and not words[first + second])
    return start + rest if kept else start[:-1] + rest


def _heads(after: Line | Block | None) -> bool:
    """Return whether the line before `after` can be a heading.

    In a run of short, unpunctuated lines, each one is a rule and not a heading.
    """
    if not isinstance(after, Line):
        return after is not None
    return bool(
        after.rank
        or not could_head(after.text)
        or BULLET.match(after.text)
        or NUMBERING.match(after.text)
        or after.text.endswith(":")
    )


def _block(line: Line, after: Line | Block | None, margin: int) -> Block:
    text, bullet, number = line.text, BULLET.match(line.text), NUMBERING.match(line.text)
    if line.rank and (line.rank < MINOR or could_head(text)):
        return Block(Kind.HEADING, text, line.rank, line.page)
    if _heads(after) and could_head(text) and not text.endswith(":") and line.indent <= margin:
        following = after.text if isinstance(after, Line) else ""
        next_number = NUMBERING.match(following)
        in_a_list = number and next_number and next_number[1].count(".") <= number[1].count(".")
        if number and not in_a_list:
            return Block(Kind.HEADING, text, 3 + number[1].count("."), line.page)
        short = len(text.split()) <= BARE_HEADING or text.isupper() or text.istitle()
        if short and not bullet and not number and text[0].isupper():
            return Block(Kind.HEADING, text, 2 if text.isupper() else MINOR, line.page)
    if bullet or line.indent > margin:
        words = text[bullet.end() :] if bullet else text
        return Block(Kind.ITEM, words, 1 + line.indent, line.page)
    return Block(Kind.PARAGRAPH, text, page=line.page)
