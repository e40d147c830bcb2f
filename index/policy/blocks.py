"""Defines the blocks of text that every document format is read into."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

GAP = " … "  # joins the parts of a quotation that are not adjacent in its source
HEADING_WORDS = 12
MINOR = 9  # the level of a heading that is recognised only by its appearance

NUMBERING = re.compile(r"(?:(?:Section|Article|Part) )?(\d{1,2}(?:\.\d{1,2})*)[.):]? (?=[A-Z\"])")
BULLET = re.compile(
    r"(?:[•◦▪■●○‣·\uf0b7\uf0a7] ?|[-*+\u2013o] |\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)] )"
)
_TYPOGRAPHY = str.maketrans(
    {"\u2018": "'", "\u2019": "'", "“": '"', "”": '"', "\u2011": "-"}
    | {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
)


class Kind(Enum):
    HEADING = auto()
    PARAGRAPH = auto()
    ITEM = auto()
    ROW = auto()


@dataclass(frozen=True)
class Block:
    kind: Kind
    text: str
    level: int = 0  # a heading's level, or a list item's depth
    page: int | None = None


def tidy(text: str) -> str:
    """Normalise Unicode, typography and whitespace, which vary between authoring programs."""
    visible = (c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).translate(_TYPOGRAPHY).replace("\0", "").split())


def could_head(text: str) -> bool:
    """Return whether the text's length and final punctuation allow it to be a heading."""
    return len(text.split()) <= HEADING_WORDS and not text.endswith((".", ",", ";", "!"))


def row(header: Iterable[str], cells: Iterable[str], page: int | None = None) -> Block:
    """Return a table row as a block, with each cell prefixed by its column's name.

    The name can change a cell's meaning, as "Not allowed" does.
    """
    names = iter(header)
    named = ((tidy(next(names, "")).rstrip(":"), tidy(cell)) for cell in cells)
    text = GAP.join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
    return Block(Kind.ROW, text, page=page)
