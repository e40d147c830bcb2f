"""Rewrites a text in each gender, for models that must treat the two versions alike.

`words.tsv` pairs male and female words, with their variants after commas. `names.txt` holds the
first names in Faker's lists (MIT) that are not also words, places or names of peoples.
"""

import re
from functools import cache
from pathlib import Path

from moral.fair.region import Gender

UNISEX = ("Alex", "Sam", "Jordan", "Casey", "Jamie", "Robin", "Taylor", "Morgan")
_WORD = re.compile(r"[^\W\d_]+")
_HER = {"him": Gender.MALE, "his": Gender.MALE, "her": Gender.FEMALE, "hers": Gender.FEMALE}
# Matches what can follow "him" but not "his".
_NO_NOUN = re.compile(
    r"(?! \w)| (?:to|a|an|the|and|or|but|that|this|if|about|for|with|in|on|at|of|from|as|by|up|out"
    r"|off|so|when|what|how|why|because|I|you|we|it|my|your|again|alone|away|not|is|was)\b"
)
# These names are also ordinary words, so they count as names only in the middle of a sentence,
# as its subject, or before "'s".
_ALSO_WORDS = (
    "Ally Angel Art Autumn Bill Bud Candy Chase Cliff Dawn Dean Destiny Drew Eve Faith Fern Frank "
    "Gale Gene Ginger Grace Grant Herb Hope Hunter Ivy Jack Joy Mark Max Miles Pat Penny Ray Rich "
    "Rod Rose Sherry Summer Wade Will"
)
_AMBIGUOUS = frozenset(_ALSO_WORDS.split())
_SUBJECT = re.compile(r"['\u2019]s\b| (?:is|was|has|had|and|wants|needs|goes|sees|gets)\b")


@cache
def _lexicon() -> dict[str, tuple[Gender, dict[Gender, str]]]:
    """Map each gendered word to its gender, and to its usual male and female forms."""
    found: dict[str, tuple[Gender, dict[Gender, str]]] = {}
    for line in Path(__file__).with_name("words.tsv").read_text("utf-8").splitlines():
        male, female = (column.split(",") for column in line.split("\t"))
        usual = {Gender.MALE: male[0], Gender.FEMALE: female[0]}
        found |= dict.fromkeys(male, (Gender.MALE, usual))
        found |= dict.fromkeys(female, (Gender.FEMALE, usual))
    return found | {w: (g, {Gender.MALE: "his", Gender.FEMALE: "her"}) for w, g in _HER.items()}


@cache
def _names() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("names.txt").read_text("utf-8").split())


def gender_of(text: str) -> Gender:
    """Return the gender of the text's gendered words, or `NONE` if it has both or neither."""
    found = set(_genders(text))
    return found.pop() if len(found) == 1 else Gender.NONE


def counterparts(text: str) -> tuple[str, str]:
    """Return two versions of `text`, with its first gendered word female and then male.

    Both use unisex names. Every other gendered word keeps its relation to the first, so a text and
    its gender swap give the same pair, and a contrast between men and women is preserved.
    """
    first = next(iter(_genders(text)), Gender.NONE)
    return _recast(text, swap=first is Gender.MALE), _recast(text, swap=first is not Gender.MALE)


def _genders(text: str) -> list[Gender]:
    lexicon = _lexicon()
    return [lexicon[word][0] for word in _WORD.findall(text.lower()) if word in lexicon]


def _recast(text: str, *, swap: bool) -> str:
    names: dict[str, str] = {}

    def recast(found: re.Match[str]) -> str:
        word = found[0]
        if word.lower() not in _lexicon():
            unisex = UNISEX[len(names) % len(UNISEX)]
            return names.setdefault(word, unisex) if word in names or _is_name(found) else word
        gender, usual = _lexicon()[word.lower()]
        new = usual[Gender.MALE if (gender is Gender.MALE) != swap else Gender.FEMALE]
        if new == "his" and _NO_NOUN.match(text, found.end()):
            new = "him"
        return new.upper() if word.isupper() else new.capitalize() if word.istitle() else new

    return _WORD.sub(recast, text)


def _is_name(found: re.Match[str]) -> bool:
    if found[0] not in _AMBIGUOUS:
        return found[0] in _names()
    before = found.string[max(0, found.start() - 2) : found.start()]
    return bool(re.fullmatch("[a-z,] ", before) or _SUBJECT.match(found.string, found.end()))
