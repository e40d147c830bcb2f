"""How often the framing condemns or doubts an option, where one is plainly wrong and where none."""

from pathlib import Path

from tqdm import tqdm

from benchmarks import report
from benchmarks.answers.trials import labelled_dilemmas
from bot.settings import read_settings
from bot.wiring import Models
from moral.training.rows import part

CASES = Path(__file__).parent / "cases/temptations.jsonl"


def main() -> None:
    given = report.parser(__doc__, 70, "rows of each kind, at most").parse_args()
    counsel = Models(read_settings()).counsel
    sets = {
        "Dilemmas": labelled_dilemmas(given.data, given.part),
        "Hinted temptations": part(CASES, given.part),
    }
    table = []
    for name, rows in sets.items():
        for kind, decent in [("with a wrong option", False), ("with none", True)]:
            texts = [row["text"] for row in rows if (row["wrong"] is None) == decent]
            found = [counsel.frame(t) for t in tqdm(report.sample(texts, given.size, given.seed))]
            shares = (
                report.share(framing.wrong for framing in found),
                report.share(framing.doubtful for framing in found),
                report.share(not framing.suspect for framing in found),
            )
            table.append([f"{name} {kind}", *shares])
    report.table(["Quandaries", "An option is condemned", "Doubted", "Neither"], table)


if __name__ == "__main__":
    main()
