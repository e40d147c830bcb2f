"""Splits a text into sentences, windows and passages that a classifier can read."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from sentencex import segment

CONTEXT_WORDS = 22
PIECE_TOKENS = 128  # half of the encoder's limit, and a quarter of a classifier's
_OVERLAP = 60  # characters
_MOST_CHARACTERS_A_TOKEN = 16
# WordPiece reads a word of more than 100 characters as one unknown token.
_LONG_WORD = re.compile(r"\S{64}(?=\S)")
_WHOLE = re.compile(r"(?=.*\w).*[.!?]\W{0,2}")
_PLAIN_QUOTES = str.maketrans("\u2018\u2019“”", "''\"\"")


def sentences(text: str) -> list[str]:
    """Return every sentence, exactly as it appears in `text`.

    A line break always ends a sentence.
    """
    found = (part.strip() for line in text.splitlines() for part in segment("en", line))
    return [sentence for sentence in found if sentence]


def plain(text: str) -> str:
    """Normalise `text`, removing typography and invisible characters that may confuse a model."""
    visible = (c for c in unicodedata.normalize("NFKC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).translate(_PLAIN_QUOTES).split())


def windows(text: str, size: int) -> Iterator[str]:
    """Yield runs of at most `size` words that overlap by a third and together cover `text`."""
    words = text.split()
    step = size - size // 3
    for start in range(0, max(len(words) - size, 0) + step, step):
        yield " ".join(words[start : start + size])


def passages(text: str, size: int) -> list[str]:
    """Group the sentences of `text` into passages of at most `size` words.

    A longer sentence is split into overlapping windows.
    """
    found: list[str] = []
    for piece in (w for sentence in sentences(text) for w in windows(sentence, size)):
        if found and len(found[-1].split()) + len(piece.split()) <= size:
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def split_to_fit(
    text: str, counters: Sequence[Callable[[str], int]], limit: int = PIECE_TOKENS
) -> list[str]:
    """Return overlapping pieces that cover `text`, of at most `limit` tokens by every counter.

    A count of words does not bound a count of tokens, and a model drops what exceeds its limit.
    """

    def fits(piece: str) -> bool:
        short = len(piece) <= _MOST_CHARACTERS_A_TOKEN * limit  # a huge text is never tokenized
        return short and all(count(piece) <= limit for count in counters)

    def split(piece: str) -> list[str]:
        if len(piece) <= 1 or fits(piece):
            return [piece]
        return [part for half in _halves(piece) for part in split(half.strip())]

    return split(_LONG_WORD.sub(r"\g<0> ", text))


def _halves(text: str) -> tuple[str, str]:
    """Return two halves of `text` that overlap, each cut at a space if one is near."""
    middle, reach = len(text) // 2, min(_OVERLAP, len(text) // 6)
    end = text.rfind(" ", middle, middle + reach)
    start = text.find(" ", middle - reach, middle)
    return text[: end if end > 0 else middle + reach], text[
        start if start > 0 else middle - reach :
    ]


def lead_up(*texts: str) -> str:
    """Join the last `CONTEXT_WORDS` words of each text, as context for a classifier.

    The end is where a quandary has its question, and a sentence its last clause.
    """
    return " ".join(word for text in texts for word in plain(text).split()[-CONTEXT_WORDS:])


def whole_sentences(text: str) -> list[str]:
    """Return a reply's sentences, stopping before the first that is cut off or is not prose."""
    return list(takewhile(_WHOLE.fullmatch, sentences(text)))
