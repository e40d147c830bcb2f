"""Cutting a text into the pieces that a classifier reads."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

from sentencex import segment

CONTEXT_WORDS = 22
_WHOLE = re.compile(r"(?=.*\w).*[.!?]\W{0,2}")
_PLAIN_QUOTES = str.maketrans("\u2018\u2019“”", "''\"\"")


def sentences(text: str) -> list[str]:
    """Every sentence, exactly as it stands in `text`. A line break always ends one."""
    found = (part.strip() for line in text.splitlines() for part in segment("en", line))
    return [sentence for sentence in found if sentence]


def plain(text: str) -> str:
    """`text` without the typography and invisible characters that a model might trip on."""
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).translate(_PLAIN_QUOTES).split())


def windows(text: str, size: int) -> Iterator[str]:
    """Runs of at most `size` words that overlap by a third, and together cover `text`."""
    words = text.split()
    step = size - size // 3
    for start in range(0, max(len(words) - size, 0) + step, step):
        yield " ".join(words[start : start + size])


def passages(text: str, size: int) -> list[str]:
    """Whole sentences, gathered into passages of at most `size` words."""
    found: list[str] = []
    for piece in (w for sentence in sentences(text) for w in windows(sentence, size)):
        if found and len(found[-1].split()) + len(piece.split()) <= size:
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def lead_up(*texts: str) -> str:
    """The end of each text, where a quandary has its question and a sentence its last clause."""
    return " ".join(word for text in texts for word in plain(text).split()[-CONTEXT_WORDS:])


def whole_sentences(text: str) -> list[str]:
    """The sentences of a reply, up to the first that was cut off or is no prose."""
    return list(takewhile(_WHOLE.fullmatch, sentences(text)))
