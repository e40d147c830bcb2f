"""Features of a sentence's wording, which show who is asked to do what."""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from inference.session import Floats

BUCKETS = 16384
# Words in one class share features, so that what is learnt about one applies to the rest.
_CLASSES = {
    "YOU": "you u ya youve youd youll youre yourself",
    "I": "i we ive id ill im",
    "ME": "me us myself",
    "MY": "my our",
    "THIRD": "he she they him her them his their",
    "IT": "it this that these",
    "ANYONE": "anyone anybody someone somebody whoever nobody",
    "PLEASE": "please pls plz kindly",
    "CAN": "can could would will cant",
    "SHOULD": "should shall must ought shud",
    "DID": "did has have was were is are does had",
    "ASK": "who when where what why how",
    "IF": "if whether suppose",
    "NOT": "not dont never didnt hasnt havent",
    "SEND": "send forward fwd pass tell let report escalate notify inform alert submit file flag "
    "raise share email contact relay refer lodge log ping message call",
    "SENDING": "sending forwarding passing telling letting reporting escalating notifying sharing",
    "SENT": "sent forwarded passed told reported escalated notified informed alerted submitted "
    "filed flagged raised shared emailed contacted referred logged delivered",
    "GET": "get got gets receive received reach reached see seen read hear heard",
    "JUDGE": "wrong right ok okay fair ethical bad petty mistake duty worth better",
    "ADVISE": "help think advise advice explain decide draft write word suggest",
    "CASE": "complaint grievance concern case ticket tip",
}
_KEPT = "do to for on or but and so been be yet now want need like know about any"
_CLASS_OF = {word: word for word in _KEPT.split()} | {
    word: name for name, words in _CLASSES.items() for word in words.split()
}


def wording_features(texts: Sequence[str]) -> Floats:
    """Return a unit vector for each text, with each of its patterns hashed to a column."""
    table = np.zeros((len(texts), BUCKETS), np.float32)
    for row, text in zip(table, texts, strict=True):
        columns = {zlib.crc32(pattern.encode()) % BUCKETS for pattern in _patterns(text)}
        row[list(columns)] = len(columns) ** -0.5
    return table


def _patterns(text: str) -> Iterator[str]:
    """Yield the n-grams of words and of word classes, and ordered pairs of nearby classes."""
    words = re.findall(r"\w+|\?", text.lower().replace("'", ""))
    classes = [
        name for name, _ in groupby(_CLASS_OF.get(w, "?" if w == "?" else "_") for w in words)
    ]
    for items, longest in ((["^", *words, "$"], 2), (["^", *classes, "$"], 4)):
        for size in range(1, longest + 1):
            yield from (" ".join(items[at : at + size]) for at in range(len(items) - size + 1))
    known = [name for name in classes if name != "_"]
    for at, name in enumerate(known):
        yield f"{classes[0]} {' '.join(classes[1:2])} ... {name}"
        yield from (f"{name} ... {later}" for later in known[at + 1 : at + 5])
