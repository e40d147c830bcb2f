"""Reads rules of thumb from Social-Chemistry-101, Moral Stories and an operator's own lists."""

import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from index.principle import Principle, Source
from index.records import Record, RecordError, read_records
from index.sources import printable

MAX_RULE_CHARACTERS = 1000
MIN_AGREEMENT = 3  # on Social-Chem's scale, 75 to 90% of people

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass(frozen=True, slots=True)
class Rule:
    principle: Principle
    situations: tuple[str, ...] = ()  # situations in which the corpus says the rule applies


def read_corpus(path: Path) -> list[Rule]:
    """Return the distinct rules in a file.

    The field names show which corpus it is. Raises `QuandaryError` if the file is unreadable,
    invalid or has no rules.
    """
    readers = {"text": _plain_list, "rot": _social_chem, "norm": _moral_stories}
    records = read_records(path, readers)
    rules: list[Rule] = []
    if first := next(records, None):
        read = next((readers[key] for key in readers if key in first[1]), _plain_list)
        rules = merge(read(path, itertools.chain([first], records)))
    if not rules:
        raise RecordError(path, None, 'it holds no usable rules. Add some under "text".')
    return rules


def merge(rules: Iterable[Rule]) -> list[Rule]:
    """Merge rules with the same wording, keeping the first with the situations of them all."""
    firsts: dict[str, Rule] = {}
    united: dict[str, list[str]] = {}
    for rule in rules:
        key = wording(rule.principle.text)
        if key in firsts:
            united.setdefault(key, list(firsts[key].situations)).extend(rule.situations)
        else:
            firsts[key] = rule
    for key, situations in united.items():
        firsts[key] = Rule(firsts[key].principle, _distinct(situations))
    return list(firsts.values())


def wording(text: str) -> str:
    """Return the normalised text by which duplicate rules are recognised."""
    return _tidy(text).translate(_STRAIGHT_QUOTES).casefold().rstrip(". ")


def _tidy(text: str | None) -> str:
    return " ".join(unicodedata.normalize("NFC", text or "").split())


def _distinct(situations: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, situations)))


def _null_if_blank(cell: object) -> object:
    return None if isinstance(cell, str) and not cell.strip() else cell


_Text = Annotated[
    str, BeforeValidator(lambda cell: "" if cell is None else cell), AfterValidator(_tidy)
]
_Grade = Annotated[Annotated[float, Field(ge=0, le=4)] | None, BeforeValidator(_null_if_blank)]


class _SocialChemRow(BaseModel):
    rot: _Text
    situation: _Text = ""
    rot_agree: _Grade = None
    rot_bad: _Grade = None


class _Story(BaseModel):
    norm: _Text
    situation: _Text = ""
    intention: _Text = ""
    moral_action: _Text = ""
    immoral_action: _Text = ""

    @property
    def situations(self) -> tuple[str, ...]:
        actions = _distinct([self.moral_action, self.immoral_action]) or ("",)
        return _distinct(_tidy(f"{self.situation} {self.intention} {act}") for act in actions)


class _ListEntry(BaseModel):
    text: _Text
    applies: _Text | list[_Text] = ""


_Row = TypeVar("_Row", bound=BaseModel)


def _social_chem(path: Path, records: Iterator[Record]) -> Iterator[Rule]:
    texts: dict[str, str] = {}
    votes: defaultdict[str, list[float]] = defaultdict(list)
    situations: defaultdict[str, list[str]] = defaultdict(list)
    shared: dict[str, str] = {}  # a situation has several rules, and is stored once
    for line, row in _validated(path, records, _SocialChemRow):
        if row.rot_bad or not _is_rule(path, line, row.rot):
            continue
        key = wording(row.rot)
        texts.setdefault(key, row.rot)
        situations[key].append(shared.setdefault(row.situation, row.situation))
        if row.rot_agree is not None:
            votes[key].append(row.rot_agree)
    for key, text in texts.items():
        agreement = fmean(votes.pop(key)) if key in votes else None
        if agreement is None or agreement >= MIN_AGREEMENT:
            principle = Principle(text, Source.SOCIAL_CHEM, agreement=agreement)
            yield Rule(principle, _distinct(situations.pop(key)))


def _moral_stories(path: Path, records: Iterator[Record]) -> Iterator[Rule]:
    for line, story in _validated(path, records, _Story):
        if _is_rule(path, line, story.norm):
            yield Rule(Principle(story.norm, Source.MORAL_STORIES), story.situations)


def _plain_list(path: Path, records: Iterator[Record]) -> Iterator[Rule]:
    name = printable(path.name)
    for line, entry in _validated(path, records, _ListEntry):
        if _is_rule(path, line, entry.text):
            applies = [entry.applies] if isinstance(entry.applies, str) else entry.applies
            yield Rule(Principle(entry.text, Source.LIST, origin=name), _distinct(applies))


def _validated(
    path: Path, records: Iterator[Record], shape: type[_Row]
) -> Iterator[tuple[int, _Row]]:
    for line, record in records:
        try:
            yield line, shape.model_validate(record)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            fault = "is missing" if first["type"] == "missing" else f"is wrong ({first['msg']})"
            problem = f'"{first["loc"][0]}" {fault}. Correct the line, or remove it.'
            raise RecordError(path, line, problem) from None


def _is_rule(path: Path, line: int, text: str) -> bool:
    if len(text) > MAX_RULE_CHARACTERS:
        problem = f"the rule has {len(text):,} characters. Cut it to {MAX_RULE_CHARACTERS:,}."
        raise RecordError(path, line, problem)
    return any(map(str.isalnum, text))  # rejects code fences and rows of dashes
