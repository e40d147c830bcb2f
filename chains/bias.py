"""Steers the local model towards the asker's own words, and away from copying a note."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

import numpy as np

from chains.model import Form
from inference.chat_format import ChatFormat
from inference.session import Floats
from moral.sentences import plain

WORD_BONUS = 2.0  # added to the logit of a favoured word
ORDER_BONUS = 2.0  # added for a word that follows the last one in the copied text
LONGEST_COPY = 9  # tokens
_ALWAYS = " you your You Your, you.\n"  # ending a sentence or the reply must not fall behind
_SECOND_PERSON = {
    "i am": "you are",
    "i was": "you were",
    "i'm": "you're",
    "im": "you're",
    "ive": "you've",
    "myself": "yourself",
    "mine": "yours",
    **dict.fromkeys(["i", "me", "we", "us"], "you"),
    **dict.fromkeys(["my", "our"], "your"),
}
_FIRST_PERSON = re.compile(rf"\b(?:{'|'.join(_SECOND_PERSON)})\b", re.IGNORECASE | re.ASCII)


def second_person(text: str) -> str:
    """Return the asker's words roughly as a reply would put them. Nobody is shown the result."""
    return _FIRST_PERSON.sub(lambda found: _SECOND_PERSON[found[0].lower()], plain(text))


@dataclass(frozen=True)
class WordBias:
    favoured: Sequence[int] = ()
    followers: Mapping[int, set[int]] = field(default_factory=dict)  # of each token
    banned: Mapping[tuple[int, ...], int] = field(default_factory=dict)  # after these tokens

    @classmethod
    def from_form(cls, form: Form, layout: ChatFormat, endings: set[int]) -> Self:
        def tokens(text: str) -> list[int]:
            return layout.encode(f" {text} {text.lower()}") if text else []

        favoured = tokens(second_person(form.favoured))
        followers = defaultdict(set)
        for token, follower in pairwise(tokens(second_person(form.copied))):
            followers[token].add(follower)
        source = layout.encode(f" {form.unquotable}")
        banned = {
            tuple(source[end - LONGEST_COPY : end]): source[end]
            for end in range(LONGEST_COPY, len(source))
            if layout.decode(source[end : end + 1]).startswith(" ")  # never in mid-word
        }
        always = [*layout.encode(_ALWAYS), *endings] if favoured else []
        return cls(sorted({*favoured, *always}), dict(followers), banned)

    def apply(self, logits: Floats, written: Sequence[int]) -> Floats:
        """Adjust the scores for the token after `written`, in place."""
        logits[list(self.favoured)] += WORD_BONUS
        if written:
            logits[list(self.followers.get(written[-1], ()))] += ORDER_BONUS
        if (token := self.banned.get(tuple(written[-LONGEST_COPY:]))) is not None:
            logits[token] = -np.inf
        return logits
