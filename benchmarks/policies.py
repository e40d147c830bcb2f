"""Questions on the Clef handbook, saved in each format, and how import time grows with length."""

import random
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from benchmarks import report
from benchmarks.documents import save_docx, save_pdf
from bot.models import Models
from bot.services.policies import Policies
from bot.settings import read_settings
from bot.store.database import Database
from index.policy.blocks import GAP, tidy
from index.policy.readers.files import read_document
from index.principle import Principle
from training.rows import Row, part, read

QUESTIONS = Path(__file__).with_name("cases") / "policy.jsonl"
CLAUSES = Path(__file__).parents[1] / "training/index/offices.jsonl"
CLAUSES_A_PAGE = 11


@contextmanager
def shelved(models: Models, files: list[Path]) -> Iterator[tuple[Policies, int]]:
    """With those files imported, and how many clauses the gate held."""
    with tempfile.TemporaryDirectory() as home:
        settings = read_settings().model_copy(update={"home": Path(home), "database_url": None})
        with closing(Database.from_settings(settings)) as database:
            manager = Policies(database, models)
            vetted = [manager.vet(f, f.stem, "", read_document(f).clauses) for f in files]
            manager.add_folder(files[0].parent, "all", vetted)
            yield manager, sum(len(one.held) for one in vetted)


def is_right(row: Row, clause: Principle) -> bool:
    return any(
        clause.origin.startswith(name) and key.lower() in clause.text.lower()
        for name, key in row["clauses"]
    )


def _words(text: str) -> str:
    """Without Markdown's marks, link targets or the width of spaces."""
    return re.sub(r"\]\([^)]*\)|[\s*_`\[\]<>\\]|:$", "", tidy(text))


def _quality(models: Models, files: list[Path], source: str, rows: list[Row]) -> list[object]:
    with shelved(models, files) as (manager, held):
        found = [(row, manager.applicable(row["text"]) or []) for row in rows]
        clauses = [clause for document in manager.documents() for clause in document.clauses]
    return [
        files[0].suffix,
        report.share(
            any(is_right(row, c) for c in top[:3]) for row, top in found if row["clauses"]
        ),
        report.share(not top for row, top in found if not row["clauses"]),
        report.share(
            all(_words(p) in source for p in re.split(f":?{GAP}|: ", c.text)) for c in clauses
        ),
        held,
    ]


def handbook_pdf(path: Path, pages: int) -> int:
    """Of model-written clauses, each made unlike any other. Returns its true number of pages."""
    clauses, chance = read(CLAUSES), random.Random(0)
    markdown = "\n\n".join(
        f"## {row['heading'].split(' > ')[-1]}\n\n{row['clause']} See form {number}."
        for number, row in enumerate(chance.choices(clauses, k=CLAUSES_A_PAGE * pages))
    )
    return save_pdf(markdown, path)


def import_seconds(models: Models, folder: Path, pages: int) -> list[object]:
    printed = handbook_pdf(path := folder / f"{pages}.pdf", pages)
    started = time.perf_counter()
    with shelved(models, [path]):
        seconds = time.perf_counter() - started
    return [printed, f"{seconds:.1f}", f"{seconds / printed:.2f}"]


def main() -> None:
    options = report.parser(__doc__, 150, "questions, at most")
    options.add_argument("--pages", type=int, nargs="*", default=[30, 300])
    given = options.parse_args()
    rows = report.sample(part(QUESTIONS, given.part), given.size, given.seed)
    originals = sorted((given.data / "policies/clef").glob("*.md"))
    source = "".join(_words(path.read_text("utf-8")) for path in originals)
    models = Models(read_settings())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for path in originals:
            save_docx(path.read_text("utf-8"), folder / f"{path.stem}.docx")
            save_pdf(path.read_text("utf-8"), folder / f"{path.stem}.pdf")
        formats = [originals, sorted(folder.glob("*.docx")), sorted(folder.glob("*.pdf"))]
        report.table(
            [
                "Format",
                "Right clause in the top 3",
                "None, when uncovered",
                "Exact quotations",
                "Held",
            ],
            (_quality(models, files, source, rows) for files in formats),
        )
        timings = (import_seconds(models, folder, pages) for pages in given.pages)
        report.table(["Pages", "Seconds to import", "A page"], timings)


if __name__ == "__main__":
    main()
