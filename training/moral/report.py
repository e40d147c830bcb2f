"""Fit the detector of requests to pass something on: `python -m training.moral.report`."""

import random
import re

import numpy as np
from safetensors.numpy import save_file
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from moral.sentences import plain, sentences
from moral.triage.report import features
from moral.triage.wording import wording_features
from moral.weights import REPORT
from training.moral.direction import base_encoder
from training.rows import TEXT, read

Example = tuple[str, bool]
HARD_NEGATIVES = 700
RANDOM_NEGATIVES = 500
TEAMS = ("HR", "hr", "compliance", "legal", "security", "payroll", "internal audit", "People Ops")
RECIPIENTS = (
    *TEAMS,
    *("HR", "human resources", "the ethics team", "the ethics hotline", "management", "the board"),
    *("my manager", "my boss", "her supervisor", "the CEO", "the director", "the union", "Priya"),
    *("the police", "the regulator", "the safety officer", "a moderator", "the admins", "Tom"),
    *("the compliance office", "head office", "the ombudsman", "the higher-ups", "the dean"),
)
JOINTS = (", ", " ", ", so ", " and ", " - ", " so ")


def triage_sentences() -> list[str]:
    """Return the sentences of triage's training text, none of which asks to pass anything on."""
    rows = [row for path in sorted(TEXT.glob("triage-*.tsv")) for row in read(path)]
    return list(dict.fromkeys(one for row in rows for one in sentences(plain(row["text"]))))


def variants(row: dict[str, str], stories: list[str], chance: random.Random) -> list[Example]:
    """Return three examples of a row: as written, typed hastily, and appended to a statement.

    Both labels get the same recipients and statements, so that those do not predict the label.
    """

    def filled() -> str:
        return row["text"].format(who=chance.choice(RECIPIENTS), team=chance.choice(TEAMS))

    hasty = re.sub(r"[.,?']", "", filled().lower())
    if chance.random() < 0.4:
        hasty = re.sub(r"\byou\b", "u", hasty).replace("please", "pls")
    run_on = chance.choice(stories).rstrip(".") + chance.choice(JOINTS) + filled().lower()
    return [(text, row["label"] == "report") for text in (filled(), hasty, run_on)]


def further_negatives(written: list[Example], pool: list[str]) -> list[Example]:
    """Return negative examples: the sentences most like requests, and a sample of the rest.

    Encoding the whole pool would be slow.
    """
    texts, labels = zip(*written, strict=True)
    rough = LogisticRegression().fit(csr_matrix(wording_features(texts)), labels)
    odds = rough.decision_function(csr_matrix(wording_features(pool)))
    ranked = [pool[row] for row in np.argsort(-odds)]
    others = random.Random(0).sample(ranked[HARD_NEGATIVES:], RANDOM_NEGATIVES)
    return [(text, False) for text in ranked[:HARD_NEGATIVES] + others]


def main() -> None:
    chance = random.Random(0)
    pool = triage_sentences()
    stories = [text for text in pool if text.endswith(".") and 5 <= len(text.split()) <= 18]
    written = [one for row in read(TEXT / "reports.tsv") for one in variants(row, stories, chance)]
    texts, labels = zip(*written, *further_negatives(written, pool), strict=True)
    table = csr_matrix(features(base_encoder(), texts))
    found = LogisticRegression(C=32, max_iter=500).fit(table, labels)
    weights = {"axis": found.coef_[0], "intercept": found.intercept_}
    save_file({name: weight.astype(np.float32) for name, weight in weights.items()}, REPORT)


if __name__ == "__main__":
    main()
