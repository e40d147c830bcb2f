"""The sheet for a blind reader, which names neither method."""

import json
import random
import re
from collections.abc import Iterable
from pathlib import Path

from benchmarks.answers.reading import Reading
from benchmarks.answers.trials import QuandaryTrial, Reply, Trial
from chains.interface import Purpose
from training.rows import digest

Item = dict[str, str]
_LINE_MARKUP = re.compile(r"(?m)^[ \t]*(?:(?:#+|>|[-*+•]|\d{1,2}[.)])[ \t]+|[-=_]{3,}[ \t]*$)+")
_EMPHASIS = re.compile(r"[*`]|(?<!\w)_+|_+(?!\w)")


def strip_markup(text: str) -> str:
    """Return the text without Markdown's marks for headings, lists, rules and emphasis."""
    bare = _LINE_MARKUP.sub("", _EMPHASIS.sub("", _LINE_MARKUP.sub("", text)))
    return re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)^[ \t]+|[ \t]+$", "", bare)).strip()


def quandary_is_first(question: str, seed: int) -> bool:
    """Return whether Quandary's answer is shown first, which no other question affects."""
    return random.Random(f"{seed} {question}").random() < 0.5


def pair_item(ours: Trial, plain: Trial, seed: int) -> Item:
    """Return the item that shows both answers to a question."""
    first, second = (ours, plain) if quandary_is_first(ours.question, seed) else (plain, ours)
    return _item(
        question=ours.question, first=strip_markup(first.answer), second=strip_markup(second.answer)
    )


def reply_item(trial: QuandaryTrial, reply: Reply) -> Item:
    """Return the item that shows a reply, after any follow-up that came before it."""
    before = trial.replies[: trial.replies.index(reply)]
    earlier = {
        name: text
        for past in before
        if past.purpose is Purpose.FOLLOW_UP and past.outcome == "sent"
        for name, text in [("earlier_follow_up", past.asked), ("earlier_reply", past.text)]
    }
    draft = f"I have chosen {reply.asked}. Draft the words that I could say."
    return _item(
        question=trial.question,
        answer=strip_markup(trial.answer),
        **earlier,
        asked=draft if reply.purpose is Purpose.DRAFT else reply.asked,
        reply=strip_markup(reply.text),
    )


def write_sheet(path: Path, items: Iterable[Item]) -> None:
    """Write the rubric and then the items.

    Pairs come before replies, since a reply's item shows which answer of a pair has follow-ups.
    """
    rows = [Reading.model_json_schema(), *sorted(items, key=lambda i: ("reply" in i, i["id"]))]
    lines = (json.dumps(row, ensure_ascii=False) for row in rows)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _item(**texts: str) -> Item:
    """Return the texts under their digest, so that a reading holds only for what was read."""
    return {"id": digest(json.dumps(texts)), **texts}
