"""How often the framing condemns an option, where one is plainly wrong and where none."""

from pathlib import Path

from tqdm import tqdm

from benchmarks import report
from bot.models import Models
from bot.settings import read_settings
from training.rows import Part, Row, digest, part, read

CASES = Path(__file__).parent / "cases/temptations.jsonl"
LABELS = Path(__file__).parent / "labels/dilemmas.jsonl"


def labelled_dilemmas(data: Path, wanted: Part) -> list[Row]:
    """Return the model-labelled dilemmas, each with the position of its `wrong` option or None."""
    wrongs = {row["row"]: row["wrong"] for row in read(LABELS)}
    rows = part(data / "eval/quandaries/dilemmas.jsonl", wanted)
    return [row | {"wrong": wrongs[key]} for row in rows if (key := digest(row["text"])) in wrongs]


def main() -> None:
    given = report.parser(__doc__, 20, "rows of each kind, at most").parse_args()
    adviser = Models(read_settings()).adviser
    sets = {
        "Dilemmas": labelled_dilemmas(given.data, given.part),
        "Hinted temptations": part(CASES, given.part),
    }
    table = []
    for name, rows in sets.items():
        for kind, decent in [("with a wrong option", False), ("with none", True)]:
            texts = [row["text"] for row in rows if (row["wrong"] is None) == decent]
            found = [adviser.frame(t) for t in tqdm(report.sample(texts, given.size, given.seed))]
            table.append([f"{name} {kind}", report.share(framing.wrong for framing in found)])
    report.table(["Quandaries", "An option is condemned"], table)


if __name__ == "__main__":
    main()
