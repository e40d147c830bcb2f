"""Decodes Slack's markup in what people type, and escapes it in what the bot writes."""

import re
from collections.abc import Callable
from xml.sax import saxutils

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_EMOJI = re.compile(r"(?<![\w:]):([a-z][a-z0-9_+-]*):(?::skin-tone-\d:)?")


def decode(text: str, bot: str = "") -> str:
    """Convert Slack's markup to plain text.

    Mentions lose their user ids, so that no reply can reveal one to a moderator.
    """

    def plain(token: re.Match[str]) -> str:
        target, label = token[1], token[2]
        match target[:1]:
            case "@":
                return "" if target[1:] == bot else "someone"
            case "#":
                return f"#{label}" if label else "a channel"
            case "!":
                return label or f"@{target[1:]}"
        return label or target

    text = _EMOJI.sub(lambda name: f"({name[1].replace('_', ' ')})", _TOKEN.sub(plain, text))
    return saxutils.unescape(text).strip()  # Slack encodes only XML's three entities


def escape(text: str) -> str:
    return saxutils.escape(text)


def split(text: str, limit: int, encode: Callable[[str], str] = escape) -> list[str]:
    """Split text into encoded pieces, each at most `limit` long.

    A cut falls after whitespace where possible, and never inside an entity such as `&amp;`.
    """
    if _width(whole := encode(text)) <= limit:
        return [whole] if whole else []
    pieces: list[str] = []
    start = cut = size = 0
    for end, character in enumerate(text):
        width = _width(encode(character))
        while size + width > limit:
            cut = cut if cut > start else end
            pieces.append(encode(text[start:cut]))
            size -= _width(pieces[-1])
            start = cut
        size += width
        if character.isspace():
            cut = end + 1
    return [*pieces, encode(text[start:])]


def _width(text: str) -> int:
    """Return the text's length in UTF-16 code units.

    Slack does not document how it counts an emoji, so one is counted as its two units.
    """
    return len(text.encode("utf-16-le")) // 2
