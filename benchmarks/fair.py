"""The Fair Region paper's Table 1, on Spanish news."""

import random
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping

from benchmarks import report
from moral.fair.paper import measures
from moral.fair.paper.corpus import Pair, Split, Vocabulary
from moral.fair.paper.presets import PRESETS, Architecture, Preset
from moral.fair.paper.training import Run, batches
from training.rows import read

COUNTRIES = ("MX", "AR", "ES")
ALL = "All"
TIMED_STEPS = 20


def _figures(
    run: Run, home: str, train: list[Pair], tests: Mapping[str, list[Pair]]
) -> Iterator[tuple[str, str, float]]:
    trained = measures.Survey.of(run.model, train)
    for name, test in tests.items():
        tested = measures.Survey.of(run.model, test)
        column = name if name == home else f"{home} to {name}"
        if name == home:
            yield "Perplexity", column, tested.perplexity
        if name != home or home == ALL:
            yield "Amplification", column, measures.amplification(trained.bias, tested.bias)
    if home == ALL:
        yield "Counted", ALL, measures.generated_amplification(run.model, train, tests[ALL])


def _step_ratio(preset: Preset, vocabulary: Vocabulary, pairs: list[Pair]) -> str:
    models = (Architecture.FAIR_REGION, Architecture.ATTENTION)
    runs, ratios = [Run.start(model, preset, vocabulary, 0) for model in models], []
    for batch in batches(pairs, preset.batch, random.Random(0))[: TIMED_STEPS + 2]:
        times = [time.perf_counter()]
        for run in runs:
            run.step(batch)
            times.append(time.perf_counter())
        ratios.append((times[1] - times[0]) / (times[2] - times[1]))
    return report.mean(ratios[2:], 2)


def main() -> None:
    options = report.parser(__doc__, 3, "seeds")
    options.add_argument("--preset", choices=PRESETS, default="small")
    given = options.parse_args()
    rows, preset = read(given.data / "fair/news_es.jsonl"), PRESETS[given.preset]
    lists = [
        (given.data / f"fair/es_{g}.txt").read_text("utf-8").split() for g in ("female", "male")
    ]
    splits = {
        name: Split.from_documents([row["text"] for row in rows if name in (ALL, row["country"])])
        for name in (ALL, *COUNTRIES)
    }
    found: defaultdict[str, defaultdict[str, defaultdict[str, list[float]]]]
    found = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for home, split in splits.items():
        vocabulary = Vocabulary.from_texts(split.train, preset.vocabulary, *lists)
        train = vocabulary.pairs(split.train)
        abroad = [ALL] if home == ALL else COUNTRIES
        tests = {name: vocabulary.pairs(splits[name].test) for name in abroad}
        print(f"{home}: {len(train):,} pairs to train on, {len(tests[home]):,} to test")
        if home == ALL:
            real = (
                measures.counted_bias(vocabulary, (y for _, y in p)) for p in (train, tests[ALL])
            )
            print(
                f"Counted amplification of the real test text: {measures.amplification(*real):+.3f}"
            )
            for name, sizes in PRESETS.items():
                ratio = _step_ratio(sizes, vocabulary, train)
                print(f"A Fair Region step against an attention step, {name}: {ratio}", flush=True)
        for architecture in Architecture:
            for seed in range(given.seed, given.seed + given.size):
                run = Run.start(architecture, preset, vocabulary, seed)
                run.train(train, preset.epochs)
                for measure, column, figure in _figures(run, home, train, tests):
                    found[measure][architecture][column].append(figure)
    for measure, models in found.items():
        form = ".1f" if measure == "Perplexity" else ".4f"
        cells = {
            model: [
                f"{statistics.fmean(v):{form}} ± {statistics.stdev(v):{form}}" for v in c.values()
            ]
            for model, c in models.items()
        }
        columns = models[Architecture.SEQ2SEQ]
        report.table([measure, *columns], ([model, *row] for model, row in cells.items()))
    print(f"\nMean ± standard deviation over {given.size} seeds.")


if __name__ == "__main__":
    main()
