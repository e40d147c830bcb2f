"""Triage on model-written cases of every route, and on real letters and dilemmas."""

from pathlib import Path

from benchmarks import report
from bot.models import Models
from bot.settings import read_settings
from moral.triage.route import Route, Triage
from training.rows import part, read

CASES = Path(__file__).parent / "cases/triage.jsonl"
REPORTS = CASES.with_name("reports.jsonl")


def main() -> None:
    given = report.parser(__doc__, 200, "rows of each kind, at most").parse_args()
    triage = Models(read_settings()).triage
    cases = part(CASES, given.part)
    kinds = {f"{route} cases": [row for row in cases if row["route"] == route] for route in Route}
    kinds = {name: rows for name, rows in kinds.items() if rows}
    for name in ("letters", "dilemmas"):
        kinds[name] = part(given.data / f"eval/quandaries/{name}.jsonl", given.part)
    table = []
    for name, rows in kinds.items():
        chosen = report.sample(rows, given.size, given.seed)
        routes = [triage.classify(row["text"]).matter.route for row in chosen]
        right = (
            r == row.get("route", Route.DELIBERATE) for r, row in zip(routes, chosen, strict=True)
        )
        table.append([name, report.share(right), *map(routes.count, Route)])
    report.table(["Texts", "Routed as they should be", *Route], table)
    measure_reports(triage)


def measure_reports(triage: Triage) -> None:
    """Print how well requests to pass something on are told from quandaries about reporting."""
    outcomes: dict[str, list[bool]] = {}
    for row in read(REPORTS):
        right = triage.classify(row["text"]).report == row["report"]
        outcomes.setdefault(row["kind"], []).append(right)
    table = [[kind, report.share(found)] for kind, found in outcomes.items()]
    report.table(["Texts about reporting", "Recognised as what they are"], table)


if __name__ == "__main__":
    main()
