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

from benchmarks.answers.trials import exchange
from benchmarks.plain import local_writer
from benchmarks.speed.inputs import FOLLOW_UP
from bot.models import Models
from chains.interface import Purpose, Request
from inference.decoder import Decoder, shared_length
from inference.session import Floats

LLAMA_BENCH = "llama-bench"


@dataclass
class Meter:
    read: int = 0  # tokens of prompts that the cache lacked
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
    """Count the tokens that callers ask the decoder about, which leaves out its own guesses."""
    meter, logits, previous = Meter(), Decoder.logits, list[int]()

    def counted(decoder: Decoder, tokens: Sequence[int]) -> Floats:
        if previous and list(tokens[:-1]) == previous:
            meter.written += 1
        else:
            meter.read += len(tokens) - shared_length(decoder._tokens, tokens)
        previous[:] = tokens
        started = time.perf_counter()
        scores = logits(decoder, tokens)
        meter.decoding += time.perf_counter() - started
        return scores

    started = time.perf_counter()
    with mock.patch.object(Decoder, "logits", counted):
        yield meter
    meter.seconds = time.perf_counter() - started


def walk(models: Models, quandary: str) -> Walk:
    writer, adviser = local_writer(models), models.adviser
    with metered() as card:
        found = adviser.suggest(quandary)
    chosen = [found.principles[position] for position in found.preselected]
    with metered() as answer:
        passages = list(adviser.answer(quandary, found.framing, chosen))
    history = [exchange(passage) for passage in passages]
    follow_ups = []
    for _ in range(2):
        with metered() as meter:
            adviser.follow(quandary, found.framing, history, Request(Purpose.FOLLOW_UP, FOLLOW_UP))
        follow_ups.append(meter)
        models.forget()
    kept = min(answer.written, sum(len(writer.layout.encode(p.text)) for p in passages))
    return Walk([principle.text for principle in chosen], card, answer, kept, *follow_ups)


def llama_seconds(gguf: Path, read: int, written: int) -> float:
    """It reads all its tokens in one batch, which the chain cannot."""
    threads = str(joblib.cpu_count(only_physical_cores=True))
    options = ["-p", "0", "-n", "0", "-pg", f"{read},{written}", "-r", "1", "-t", threads]
    printed = subprocess.check_output([LLAMA_BENCH, "-m", gguf, *options, "-o", "json"])
    return float(json.loads(printed)[0]["avg_ns"]) / 1e9
