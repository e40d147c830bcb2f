"""Detects text that is not in English, the only language that the gate can judge."""

import re
from functools import cache
from itertools import cycle, groupby

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from moral.fair.gender import UNISEX

MARGIN = 12.0  # log-odds against English
_LETTERS = re.compile(r"[^\W\d_]")


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def foreign(text: str) -> bool:
    """Return whether there is strong evidence that `text` is not in English.

    Weak evidence is not enough, because short or slangy English often scores as another language.
    """
    ranked = _identifier().rank(text.lower())
    return bool(ranked[0][1] - dict(ranked)["en"] > MARGIN)


def foreign_apart_from_names(text: str) -> bool:
    """Return whether a message is not in English, leaving out its names, numbers and symbols."""
    words = [word for word in text.split() if _LETTERS.search(word) and not re.search(r"\d", word)]
    capitals = [word.istitle() for word in words] + [False]
    # A capital on the first word marks a name only if the next word has one too.
    capitals[0] = capitals[0] and capitals[1]
    common = [word for word, capital in zip(words, capitals, strict=False) if not capital]
    return foreign(" ".join(words)) and (not common or foreign(" ".join(common)))


def with_common_names(text: str) -> str:
    """Return `text` with a common name in place of each name that has non-English letters."""
    names = cycle(UNISEX)
    words = []
    for capitals, group in groupby(text.split(), key=str.istitle):
        run = " ".join(group)
        if capitals and any(letter.isalpha() and not letter.isascii() for letter in run):
            run = next(names) + (run[-1] if run[-1] in ".,?!" else "")
        words.append(run)
    return " ".join(words)
