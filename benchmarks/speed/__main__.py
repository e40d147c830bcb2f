"""Every wait, through every interface, beside a plain pipeline of the same models."""

import argparse
import json
import shutil
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks import report
from benchmarks.policies import CLAUSES, handbook_pdf
from benchmarks.serving import served
from benchmarks.speed import chain, inputs
from benchmarks.speed.interfaces import command, in_slack, peak_gigabytes
from benchmarks.speed.plain import PlainPipeline
from bot.conversation.case import MAX_QUANDARY
from bot.fake_slack.driver import Slack
from bot.models import Models
from bot.settings import read_settings
from bot.slack.manifest import manifest_for
from index.library import read_library
from training.rows import read

TARGET = 4
READING = 20
SIZES = (20_000, 300_000)
LINE, LETTER = "One line", "2,000 words"
Waits = dict[str, list[dict[str, float]]]


def _spread(values: list[float]) -> str:
    if not values:
        return ""
    more = f" ({min(values):.2f} to {max(values):.2f})" if len(values) > 1 else ""
    return f"{median(values):.2f}{more}"


def _of(runs: list[dict[str, float]], name: str) -> list[float]:
    return [run[name] for run in runs if name in run]


def _slack(home: Path, size: int, texts: dict[str, list[str]], quick: bool) -> Waits:
    waits: Waits = {}
    with Slack(manifest_for(), patience=600) as slack:
        started = time.perf_counter()
        with served(slack, home) as bot:
            facts = f"\n{size:,} rules: ready in {time.perf_counter() - started:.1f} s."
            in_slack(slack, inputs.letter(300), whole=False)
            facts += f" Peak memory after 300 words: {peak_gigabytes(bot):.2f} GB."
            for name, quandaries in texts.items():
                waits[name] = [in_slack(slack, text, whole=not quick) for text in quandaries]
                if size == SIZES[0] and not quick:
                    waits[f"{name}, read"] = [
                        in_slack(slack, f"Hello. {quandaries[0]}", READING, whole=False)
                    ]
            if size == SIZES[1]:
                in_slack(slack, inputs.letter(MAX_QUANDARY, seed=9), whole=False)
                facts += f" After the longest input: {peak_gigabytes(bot):.2f} GB."
    print(facts)
    columns = list(dict.fromkeys(name for run in waits[LINE] for name in run))
    rows = (
        [name, len(runs), *(_spread(_of(runs, c)) for c in columns)] for name, runs in waits.items()
    )
    report.table(["Slack, in seconds", "Runs", *columns], rows)
    return waits


def _terminal(home: Path, texts: dict[str, list[str]]) -> Iterator[list[object]]:
    for name, (text, *_) in texts.items():
        yield [f"`ask --yes`: {name}", f"{command(home, 'ask', '--yes', text):.1f}"]
        yield [f"`check`: {name}", f"{command(home, 'check', text):.1f}"]
    for verb in (["ask", "--yes"], ["search"], ["check"]):
        seconds = command(home, *verb, "--batch", "-", texts=texts[LINE])
        yield [f"`{verb[0]} --batch`: {len(texts[LINE])} lines", f"{seconds:.1f}"]
    pages = handbook_pdf(home / "handbook.pdf", 30)
    yield [
        f"`policy add`: {pages} pages",
        f"{command(home, 'policy', 'add', home / 'handbook.pdf'):.1f}",
    ]


def _ratio(name: str, ours: float, other: float, target: str) -> list[object]:
    return [name, f"{ours:.2f}", f"{other:.2f}", f"{other / ours:.2f}", target]


def _other_ratios(home: Path, plain: PlainPipeline) -> Iterator[list[object]]:
    mark = uuid.uuid4().hex[:4]  # so that none is in the cache of embeddings
    sentences = [rule.principle.text for rule in read_library()] + [
        r["near"][0] for r in read(CLAUSES)
    ]
    texts = [f"{text} ({mark}{copy})" for text in sentences for copy in "abc"]
    (corpus := home / "list.jsonl").write_text(
        "\n".join(json.dumps({"text": text}) for text in texts)
    )
    seconds = command(home, "index", "build", "--only", "--corpus", corpus)
    yield _ratio(
        f"`index build` of {len(texts):,}; sentence-transformers", seconds, plain.embed(texts), "2"
    )
    empty = median(command(home, "-c", "", program=Path(sys.executable)) for _ in range(9))
    yield _ratio(
        "An empty Python; `--help`",
        empty,
        median(command(home, "--help") for _ in range(9)),
        "10 at most",
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "--quick", action="store_true", help="only approval to answer, on one line"
    )
    options.add_argument("--size", type=int, default=3, help="one-line questions (default: 3)")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--gguf", type=Path, help="the model in Q4_0, for llama-bench on the PATH")
    given = options.parse_args()
    if given.gguf and not (given.gguf.is_file() and shutil.which(chain.LLAMA_BENCH)):
        options.error(f"--gguf needs a file, and {chain.LLAMA_BENCH} on the PATH")
    texts = {LINE: report.sample(inputs.LINES, given.size, given.seed)}
    texts |= {} if given.quick else {LETTER: [inputs.letter(2000, given.seed + 1)]}
    settings = read_settings()
    with tempfile.TemporaryDirectory() as scratch:
        homes = {size: Path(scratch, str(size)) for size in SIZES[: 1 if given.quick else 2]}
        for size, home in homes.items():
            inputs.write_synthetic_index(Models(settings), home / "index.sqlite", size)
        small, *large = (_slack(home, size, texts, given.quick) for size, home in homes.items())
        home = homes[SIZES[0]]
        models = Models(settings.model_copy(update={"home": home}))
        walks = {name: chain.walk(models, quandaries[0]) for name, quandaries in texts.items()}
        rules = [rule.principle.text for rule in models.ranker.index().file.rules()]
        vectors = np.resize(models.ranker.encoder.encode(rules[:99]), (len(rules), 768))
        plain, rows, ratios = PlainPipeline(settings, rules, vectors), [], []
        for name, walk in walks.items():
            if "Whole answer" not in (ours := small[name][0]):
                raise SystemExit("The gate held the answer to be compared. Give another --seed.")
            answer = plain.answer(texts[name][0], walk.principles, walk.kept)
            ratios.append(answer / ours["Whole answer"])
            rows.append(
                _ratio(
                    f"{name}: approval to answer; plain", ours["Whole answer"], answer, f"{TARGET}"
                )
            )
            if given.quick:
                continue
            rows += [
                _ratio(
                    f"{name}: the same after reading",
                    small[f"{name}, read"][0]["Whole answer"],
                    answer,
                    "10",
                ),
                _ratio(
                    f"{name}: card; plain",
                    ours["Card"],
                    plain.card(texts[name][0], walk.card.written),
                    "2",
                ),
                _ratio(
                    f"{name}: card at 20,000 rules; at 300,000",
                    median(_of(small[name], "Card")),
                    median(_of(large[0][name], "Card")),
                    "1.2 at most",
                ),
                _ratio(
                    f"{name}: follow-up with the cache; without",
                    walk.warm_follow_up.seconds,
                    walk.cold_follow_up.seconds,
                    "",
                ),
            ]
            if given.gguf:
                counts = walk.card.read + walk.answer.read, walk.card.written + walk.answer.written
                label = f"{name}: reading {counts[0]} tokens and writing {counts[1]}; llama.cpp"
                theirs = chain.llama_seconds(given.gguf, *counts)
                rows.append(_ratio(label, walk.card.decoding + walk.answer.decoding, theirs, "1.5"))
        if not given.quick:
            report.table(["Terminal, with start-up", "Seconds"], _terminal(home, texts))
            rows += _other_ratios(home, plain)
    report.table(["Measure", "Seconds", "The other's", "Ratio", "Target"], rows)
    if min(ratios) < TARGET:
        raise SystemExit(
            f"Approval to answer is under {TARGET} times as fast as the plain pipeline."
        )


if __name__ == "__main__":
    main()
