"""The chains in this process, with a count of what the language model reads and writes."""

import json
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import joblib

from benchmarks.speed.inputs import FOLLOW_UP
from bot.wiring import Models
from chains.counsel import Exchange, Purpose, Request
from chains.local import LocalChat
from inference.decoder import Decoder

LLAMA_BENCH = "llama-bench"


@dataclass
class Meter:
    read: int = 0  # tokens, in runs of more than one
    written: int = 0
    decoding: float = 0  # seconds in the language model
    seconds: float = 0


@dataclass(frozen=True)
class Walk:
    principles: list[str]
    card: Meter
    answer: Meter
    kept: int  # of the answer's tokens: those of the sentences that the model wrote and kept
    warm_follow_up: Meter
    cold_follow_up: Meter


@contextmanager
def metered() -> Iterator[Meter]:
    meter, feed = Meter(), Decoder._feed

    def counted(decoder: Decoder, tokens: Sequence[int]) -> None:
        started = time.perf_counter()
        feed(decoder, tokens)
        meter.decoding += time.perf_counter() - started
        meter.written += len(tokens) == 1
        meter.read += len(tokens) * (len(tokens) > 1)

    started = time.perf_counter()
    with mock.patch.object(Decoder, "_feed", counted):
        yield meter
    meter.seconds = time.perf_counter() - started


def walk(models: Models, quandary: str) -> Walk:
    counsel, writer = models.counsel, models.writer
    if not isinstance(writer, LocalChat):
        raise SystemExit("This times the local model. Unset QUANDARY_MODEL_URL.")
    with metered() as card:
        found = counsel.suggest(quandary)
    chosen = [found.principles[position] for position in found.preselected]
    with metered() as answer:
        passages = list(counsel.answer(quandary, found.framing, chosen))
    history = [
        Exchange(Request(Purpose.PERSPECTIVE, p.principle.text), p.spoken)
        for p in passages
        if p.principle
    ]
    follow_ups = []
    for _ in range(2):
        with metered() as meter:
            counsel.follow(quandary, found.framing, history, Request(Purpose.FOLLOW_UP, FOLLOW_UP))
        follow_ups.append(meter)
        models.forget()
    kept = min(answer.written, sum(len(writer.layout.encode(p.spoken)) for p in passages))
    return Walk([principle.text for principle in chosen], card, answer, kept, *follow_ups)


def llama_seconds(gguf: Path, read: int, written: int) -> float:
    """It reads all its tokens in one batch, which the chain cannot."""
    threads = str(joblib.cpu_count(only_physical_cores=True))
    options = ["-p", "0", "-n", "0", "-pg", f"{read},{written}", "-r", "1", "-t", threads]
    printed = subprocess.check_output([LLAMA_BENCH, "-m", gguf, *options, "-o", "json"])
    return float(json.loads(printed)[0]["avg_ns"]) / 1e9
