"""Decoding speed against float32 transformers on the same model, and peak memory of `ask`."""

import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import report
from bot.conversation.case import MAX_QUANDARY
from bot.settings import Settings, read_settings
from chains.weights import voice_for
from inference.chat_format import ChatFormat
from inference.decoder import Decoder
from inference.store import ModelStore
from moral.training.rows import part

PROMPT_TOKENS = 128
NEW_TOKENS = 16
Step = Callable[[list[int]], int]


def _ours(folder: Path) -> Step:
    decoder = Decoder(folder)
    return lambda tokens: int(decoder.logits(tokens).argmax())


def _plain(settings: Settings) -> Step:
    import torch
    from transformers import AutoModelForCausalLM, DynamicCache

    model = AutoModelForCausalLM.from_pretrained(settings.model, dtype=torch.float32)
    cache = DynamicCache()

    @torch.inference_mode()
    def step(tokens: list[int]) -> int:
        unread = torch.tensor([tokens[cache.get_seq_length() :]])
        return int(model(unread, past_key_values=cache, logits_to_keep=1).logits.argmax())

    return step


def _speed(settings: Settings, text: str, rounds: int) -> None:
    folder = ModelStore(settings.cache).converted(
        "decoder", settings.model, voice_for(settings.model)
    )
    prompt = ChatFormat(folder).encode(text)[:PROMPT_TOKENS]
    steps = {"Quandary": _ours(folder), "transformers, float32": _plain(settings)}
    texts = {name: [*prompt, step(prompt)] for name, step in steps.items()}
    rates: dict[str, list[float]] = {name: [] for name in steps}
    for _, (name, step) in itertools.product(range(rounds), steps.items()):  # in turns
        started = time.perf_counter()
        for _ in range(NEW_TOKENS):
            texts[name].append(step(texts[name]))
        rates[name].append(NEW_TOKENS / (time.perf_counter() - started))
    report.table(["Engine", "Tokens a second"], ([n, report.mean(r, 1)] for n, r in rates.items()))
    ours, plain = map(statistics.fmean, rates.values())
    print(f"\nRatio: {ours / plain:.1f}, over {rounds} rounds of {NEW_TOKENS} tokens")


def _ask(text: str) -> list[str]:
    """Seconds and peak memory of a whole `quandary ask`, in a process of its own."""
    command = [str(Path(sys.executable).with_name("quandary")), "ask", "--yes", "--json", text]
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        *_, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        status = json.load(output)["status"]
    return [status, f"{seconds:.0f}", f"{usage.ru_maxrss * 1024 / 1e9:.2f}"]


def main() -> None:
    options = report.parser(__doc__, 5, "rounds")
    given = options.parse_args()
    settings = read_settings()
    rows = part(given.data / "eval/quandaries/letters.jsonl", given.part)
    letters = [row["text"] for row in report.sample(rows, len(rows), given.seed)]
    usual = min(letters, key=lambda text: abs(len(text.split()) - 300))
    longest = "\n\n".join([usual] * MAX_QUANDARY)[-MAX_QUANDARY:]
    report.table(
        ["Quandary", "Status", "Seconds", "Peak memory, GB"],
        ([f"{len(text.split()):,} words", *_ask(text)] for text in (usual, longest)),
    )
    _speed(settings, usual, given.size)


if __name__ == "__main__":
    main()
