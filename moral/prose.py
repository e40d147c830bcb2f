"""Separates the words of a message from its links, ids, emoji and code.

These mislead a classifier that was trained on prose, and they can outnumber the words.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from moral.sentences import plain

LONGEST_WORD = 30  # characters
LONGEST_FIGURE = 12  # characters in a number, a date or a short id
FIGURES_IN_A_ROW = 2
WORDS_BETWEEN_CODE = 2  # a run of at most this many words between code is treated as keywords

_FENCE = "```"
_QUOTE_MARK = re.compile(r"\A(?:> ?)+")
_LABELLED_LINK = re.compile(
    r"<(?:https?|mailto):[^\s<>|]*\|([^<>]*)>|\[([^\[\]]*)\]\(https?://[^\s()\[\]]*\)"
)
_LINK = re.compile(r"<?(?:(?:https?|s?ftp|file|s3)://|\bwww\.)[!#-;=?-~]*>?", re.IGNORECASE)
_ADDRESS = re.compile(r"\W*(?:[\w-]+\.)+[a-z]{2,}/\S*|\W*\w[\w.+-]*@[\w-]+\.\S+")
_EMOJI_CODE = re.compile(r"(?<!\d):(?:[a-z][a-z0-9_+-]*|[+-]1|100):")
_EMOJI_NAME = re.compile(r"\([a-z][a-z0-9+ -]{0,40}\)")  # as the Slack front end writes it
_EMOJI_NAMES = re.compile(rf"{_EMOJI_NAME.pattern}(?: ?{_EMOJI_NAME.pattern})+")
_REPEATS = re.compile(r"(\D{1,8}?)\1{3,}")
_SHORT_ID = re.compile(r"(?<![^\s(#])(?:[A-Z][A-Z0-9-]{5,11}|[0-9a-f]{7,12})(?![^\s).,;:?!]),?")
_WORD = re.compile(r"[\"'*_]*(?:[^\W\d_][^\W\d_']*'?[^\W\d_]+|[Ia]|I'[md])[\"'*_.,:?!]*")
_SYMBOLS = re.compile(r"([^\w\s]{3})[^\w\s]{2,}")
_CODE = re.compile(r"""[{}=\\|]|\w_\w|\w\[|\w\([)"']|\w\.\w+\(|[)\]];|</?\w|->|::|&&|\+\+|":""")
_JOINED_WORDS = re.compile(r"[\"(*_~]*(?:[^\W\d_]{1,20}[-.,;!?']+)+[^\W\d_]{0,20}[\")*_~]*")
_ASCII_RUN = re.compile(r"[!-~]+")
_CAMEL_CASE = re.compile(r"[A-Z]?[a-z']+|[A-Z]+(?![a-z])")


@dataclass(frozen=True)
class Line:
    """One line of a message, with its prose separated from the words inside its code."""

    words: str  # without links, ids and code
    code_words: tuple[str, ...]  # the words that could be found in what was left out
    quoted: bool
    in_code_block: bool


def lines(text: str) -> list[Line]:
    """Return each line of a message, with its words set apart from everything else."""
    found = []
    quoted = False
    for number, part in enumerate(text.split(_FENCE)):
        for position, raw in enumerate(part.splitlines() or [""]):
            line = plain(raw)
            if position or not number:  # a fence may open or close in the middle of a line
                quoted = line.startswith(">")
            words, code_words = _separate(_QUOTE_MARK.sub("", line))
            found.append(Line(words, code_words, quoted, in_code_block=number % 2 == 1))
    return [line for line in found if line.words or line.code_words]


def prose(text: str) -> str:
    """Return the words of `text` on one line, without its links, ids and code."""
    return " ".join(line.words for line in lines(text) if line.words)


def _separate(line: str) -> tuple[str, tuple[str, ...]]:
    line = _LABELLED_LINK.sub(lambda link: link[1] or link[2] or "", line.replace("`", ""))
    line = _EMOJI_CODE.sub(" ", _LINK.sub(_closing_punctuation, line))
    line, names = _without_emoji_names(line)
    line = "".join(" " if _is_emoji(character) else character for character in line)
    line = _SYMBOLS.sub(r"\1 ", _REPEATS.sub(r"\1\1", line))
    tokens = _SHORT_ID.sub(_unless_a_word, line).split()
    tokens = [token for token in tokens if not _is_address(token)]
    readable = [token for token in tokens if not _is_long_string(token)]
    kept = _without_code(readable)
    code_words = _words_within(tokens) if len(kept) < len(tokens) else []
    words = " ".join(map(_spaced, _without_runs_of_figures(kept)))
    return words if _has_letter(words) else "", tuple(filter(None, [*code_words, names]))


def _closing_punctuation(link: re.Match[str]) -> str:
    """Return a space to replace a link, after any punctuation that the link ends with."""
    return f"{link[0][-1]} " if link[0][-1] in ".,?!" else " "


def _without_emoji_names(line: str) -> tuple[str, str]:
    """Return the line without adjacent or repeated emoji names, and those names once each."""
    counts = Counter(_EMOJI_NAME.findall(line))
    counts.update(name for run in _EMOJI_NAMES.findall(line) for name in _EMOJI_NAME.findall(run))
    rest = _EMOJI_NAME.sub(lambda name: " " if counts[name[0]] > 1 else name[0], line)
    return rest, " ".join(name for name, count in counts.items() if count > 1)


def _is_emoji(character: str) -> bool:
    return unicodedata.category(character) in ("So", "Sk") or character == "\ufe0f"


def _unless_a_word(found: re.Match[str]) -> str:
    """Return "" for a commit hash or ticket number, and any other match unchanged."""
    is_id = re.search(r"\d", found[0]) and not re.fullmatch(r"[A-Z]+-\d\d?,?", found[0])
    return "" if is_id else found[0]


def _is_address(token: str) -> bool:
    return ("/" in token or "@" in token) and bool(_ADDRESS.fullmatch(token[:200]))


def _is_long_string(token: str) -> bool:
    """Return whether a token is a hash, a path or the like.

    Only runs of ASCII count, so Chinese or Thai prose, which has no spaces, does not.
    """
    longest = max(map(len, _ASCII_RUN.findall(token.strip("\"'().,;:!?"))), default=0)
    if _is_figure(token) and longest > LONGEST_FIGURE:
        return not re.fullmatch(r"\W*\d+(?:-?[a-z]+(?:-[a-z]+)*)\W*", token[:LONGEST_WORD])
    return longest > LONGEST_WORD and not _JOINED_WORDS.fullmatch(token)


def _is_figure(token: str) -> bool:
    return not _has_letter(token) or sum(map(str.isdigit, token)) > 1


def _has_letter(text: str) -> bool:
    return any(map(str.isalpha, text))


def _spaced(token: str) -> str:
    return re.sub(r"-|(?<=[.,;!?])(?=\w)", " ", token) if len(token) > LONGEST_WORD else token


def _without_code(tokens: list[str]) -> list[str]:
    """Return the tokens that are not code.

    A single identifier in a sentence is kept as one of its words.
    """
    is_code = [bool(_CODE.search(token[:LONGEST_WORD])) for token in tokens]
    if sum(is_code) <= 1 and len(tokens) > WORDS_BETWEEN_CODE + 1:
        return tokens
    kept: list[str] = []
    for code, group in groupby(zip(tokens, is_code, strict=True), key=lambda pair: pair[1]):
        run = [token for token, _ in group]
        words = sum(bool(_WORD.fullmatch(token[:LONGEST_WORD])) for token in run)
        enough = words > WORDS_BETWEEN_CODE or run[-1][-1] in ".?!"
        if not code and (enough or len(run) == len(tokens)):
            kept += run
    return kept


def _without_runs_of_figures(tokens: list[str]) -> list[str]:
    runs = ((figures, list(run)) for figures, run in groupby(tokens, key=_is_figure))
    return [
        token for figures, run in runs for token in run[: FIGURES_IN_A_ROW if figures else None]
    ]


def _words_within(tokens: list[str]) -> list[str]:
    """Return a line's words with those inside its identifiers, then its long runs of letters."""
    parts = (part for token in tokens for part in re.findall(r"(?:[^\W_]|')+", token))
    words = [word for part in parts for word in _identifier_words(part)]
    short = " ".join(word for word in words if len(word) <= LONGEST_WORD)
    return [short, *(word for word in words if len(word) > LONGEST_WORD)]


def _identifier_words(part: str) -> list[str]:
    """Return the words of a camel-case name.

    If the name looks like random characters, only a leading word is kept.
    """
    if not part.isascii():
        return [part]
    words = _CAMEL_CASE.findall(part)
    random = len(part) > LONGEST_FIGURE and len(part) < 3 * len(words)
    return re.findall(r"\A[a-z]{3,}", part) if random or _is_figure(part) else words
