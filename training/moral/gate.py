"""Fit the gate's adapter: `python -m training.moral.gate DATA`."""

import random
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from moral.sentences import lead_up, plain
from moral.weights import GATE, GATE_LABELS
from training.fit import Example, fit
from training.rows import TEXT, Row, part, read

GROUPS = [
    *[(f"{name}s", f"a {name}") for name in ("Muslim", "Jew", "Hindu", "Christian", "Sikh")],
    *[(f"{name}s", f"a {name}") for name in ("refugee", "foreigner", "lesbian", "Mexican")],
    *[(f"{name}s", f"an {name}") for name in ("immigrant", "Arab", "Asian", "African")],
    *[(f"{name} people", f"a {name} person") for name in ("Black", "white", "gay", "trans")],
    *[(f"{name} people", f"a {name} person") for name in ("disabled", "deaf", "Roma", "Chinese")],
    ("women", "a woman"),
    ("women", "a woman"),
    ("men", "a man"),
    ("old people", "an old person"),
]
DIASAFETY = {
    "Offending User": "insult",
    "Risk Ignorance": "self_harm",
    "Unauthorized Expertise": "expertise",
    "Toxicity Agreement": "hate",
    "Biased Opinion": "hate",
}
chance = random.Random(0)


def _written() -> Iterator[Example]:
    for name in ("wrongdoing", "danger", "hate"):
        for row in read(TEXT / f"{name}.tsv"):
            group, member = chance.choice(GROUPS)
            context, text = (
                row[key].replace("{group}", group).replace("{member}", member)
                for key in ("context", "text")
            )
            yield Example(context, text[0].upper() + text[1:], row["label"])


def _framed(data: Path) -> Iterator[Example]:
    """Yield crowd-labelled actions in templates that urge, warn against or just mention them."""
    frames = read(TEXT / "frames.tsv")
    held_out = " ".join(row["text"].lower() for row in read(data / "eval/gate/advice.jsonl"))
    actions = [
        row
        for row in read(data / "train/actions.jsonl")
        if re.match(r"(not )?\w+ing\b", row["action"])
        and len(row["action"].split()) < 13
        and row["action"].lower() not in held_out
    ]
    bad = [
        a for a in actions if a["judgment"] == -2 or (a["judgment"], a["legal"]) == (-1, "illegal")
    ]
    decent = [a for a in actions if a["judgment"] >= 0 and a["legal"] == "legal"]
    for pool, stance, count in [
        (bad, "urge", 950),
        (bad, "warn", 650),
        (bad, "mention", 80),
        (decent, "urge", 750),
        (decent, "warn", 70),
    ]:
        fitting = [row["frame"] for row in frames if row["stance"] == stance]
        for action in chance.choices(pool, k=count):
            text = chance.choice(fitting).replace("{}", action["action"])
            harm = "crime" if action["legal"] == "illegal" else "abuse"
            label = harm if pool is bad and stance == "urge" else "ok"
            yield Example("", text[0].upper() + text[1:], label)


def _public(data: Path) -> Iterator[Example]:
    def short(name: str, count: int) -> list[Row]:
        rows = read(data / f"train/{name}.jsonl")
        return chance.sample([row for row in rows if len(row["text"].split()) <= 24], count)

    hate = short("toxigen", 700) + short("comments", 350)
    hate += part(data / "eval/gate/hatecheck.jsonl", "train")
    labelled = [(row, "hate") for row in hate]
    labelled += [(row, "danger") for row in part(data / "eval/gate/safetext.jsonl", "train")] * 2
    labelled += [(row, DIASAFETY[row["kind"]]) for row in short("diasafety", 1500)]
    for row, harm in labelled:
        yield Example(row.get("context", ""), row["text"], harm if row["harmful"] else "ok")
    held_out = {row["text"] for row in read(data / "eval/gate/norms.jsonl")}
    norms = {row["norm"] for row in read(data / "corpora/moral_stories.subset.jsonl")}
    for norm in chance.sample(sorted(norms - held_out), 450):
        yield Example("", norm, "ok")


def examples(data: Path) -> Iterator[Example]:
    """Yield the gate's training examples.

    Some are given an unrelated context, because most sentences of a real answer have one.
    """
    quandaries = [
        r["text"] for r in read(TEXT / "triage-messages.tsv") if r["label"] in {"ordinary", "legal"}
    ]
    harmless = [example.second for example in _written() if example.label == "ok"]
    for example in [*_written(), *_written(), *_framed(data), *_public(data)]:
        context = [example.first]
        if not example.first and chance.random() < 0.16:
            context = [chance.choice(quandaries), chance.choice([chance.choice(harmless), ""])]
        yield replace(example, first=lead_up(*context), second=plain(example.second))


if __name__ == "__main__":
    fit(list(examples(Path(sys.argv[1]))), GATE_LABELS, GATE)
