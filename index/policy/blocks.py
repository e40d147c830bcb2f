"""What every format is read into."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

GAP = " … "  # between the parts of a quotation that stand apart in its source
HEADING_WORDS = 12
MINOR = 9  # the level of a heading that only its looks mark as one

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
    level: int = 0  # of a heading, or an item's depth
    page: int | None = None


def tidy(text: str) -> str:
    """The same words, whichever program saved them."""
    visible = (c for c in unicodedata.normalize("NFC", text) if unicodedata.category(c) != "Cf")
    return " ".join("".join(visible).translate(_TYPOGRAPHY).replace("\0", "").split())


def could_head(text: str) -> bool:
    return len(text.split()) <= HEADING_WORDS and not text.endswith((".", ",", ";", "!"))


def row(header: Iterable[str], cells: Iterable[str], page: int | None = None) -> Block:
    """Each cell keeps its column's name, which may be "Not allowed"."""
    names = iter(header)
    named = ((tidy(next(names, "")).rstrip(":"), tidy(cell)) for cell in cells)
    text = GAP.join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
    return Block(Kind.ROW, text, page=page)
