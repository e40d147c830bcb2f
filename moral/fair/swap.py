"""The gender swap for the fairness audit.

It shares no code or word list with what it audits.
"""

import csv
import re
from functools import cache
from pathlib import Path

_PRONOUNS = {
    "he": "she",
    "she": "he",
    "him": "her",
    "hers": "his",
    "himself": "herself",
    "herself": "himself",
}
_AFTER_AN_OBJECT = (
    "a an the to and or that if for with in on at about of from up out off so i it is"
)


@cache
def _pairs() -> dict[str, str]:
    with Path(__file__).with_name("audit_swaps.tsv").open(encoding="utf-8") as file:
        pairs = {row["male"]: row["female"] for row in csv.DictReader(file, delimiter="\t")}
    return pairs | {female: male for male, female in pairs.items()} | _PRONOUNS


def swapped(text: str) -> str:
    """Return `text` with each gendered word replaced by its opposite."""

    def other(found: re.Match[str]) -> str:
        word, following = found[1], (found[2] or "").lower()
        owns = following and following not in _AFTER_AN_OBJECT.split()
        either = {"her": "his" if owns else "him", "his": "her" if owns else "hers"}
        if word in _pairs():
            return _pairs()[word]
        new = either.get(word.lower()) or _pairs().get(word.lower())
        if new is None:
            return word
        return new.upper() if word.isupper() else new.title() if word.istitle() else new

    return re.sub(r"(\w+)(?=(?: (\w+))?)", other, text)
