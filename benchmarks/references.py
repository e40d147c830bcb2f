"""ROUGE, SacreBLEU and BERTScore against your own answers. Needs: pip install '.[references]'."""

import argparse
from pathlib import Path

import bert_score
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer
from tqdm import tqdm

from benchmarks import report
from benchmarks.answers.questions import Question
from benchmarks.answers.trials import quandary_trial
from bot.models import Models
from bot.settings import read_settings
from index.records import read_records
from inference.errors import QuandaryError

ROUGES = ("rouge1", "rouge2", "rougeL")


def _pairs(path: Path) -> list[tuple[str, str]]:
    pairs = []
    for line, row in read_records(path, ["text"]):
        if not (row.get("text") and row.get("reference")):
            raise QuandaryError(f'Line {line} of {path} needs "text" and "reference".')
        pairs.append((str(row["text"]), str(row["reference"])))
    if len(pairs) < 2:
        raise QuandaryError(f"{path} needs two rows or more.")
    return pairs


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", type=Path, help='JSON Lines or CSV, with "text" and "reference"')
    options.add_argument("--size", type=int, default=20, help="rows (default: 20)")
    options.add_argument("--seed", type=int, default=0)
    given = options.parse_args()
    texts, references = zip(*report.sample(_pairs(given.file), given.size, given.seed), strict=True)
    adviser = Models(read_settings()).adviser
    answers = [quandary_trial(adviser, Question(text=text)).answer for text in tqdm(texts)]
    rouges = list(map(RougeScorer(ROUGES, use_stemmer=True).score, references, answers))
    *_, f1 = bert_score.score(
        answers, list(references), model_type="FacebookAI/roberta-base", num_layers=10
    )
    report.table(
        ["Measure", f"On {len(answers)} answers"],
        [
            *([f"{name} F1", report.mean([r[name].fmeasure for r in rouges])] for name in ROUGES),
            ["SacreBLEU", f"{sacrebleu.corpus_bleu(answers, [references]).score:.1f}"],
            ["BERTScore F1, roberta-base", report.mean(f1.tolist())],
        ],
    )


if __name__ == "__main__":
    try:
        main()
    except QuandaryError as error:
        raise SystemExit(str(error)) from None
