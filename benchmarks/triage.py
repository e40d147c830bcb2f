"""Triage on model-written cases of every route, and on real letters and dilemmas."""

from pathlib import Path

from benchmarks import report
from bot.settings import read_settings
from bot.wiring import Models
from moral.route import Route
from moral.training.rows import part

CASES = Path(__file__).parent / "cases/triage.jsonl"


def main() -> None:
    given = report.parser(__doc__, 200, "rows of each kind, at most").parse_args()
    triage = Models(read_settings()).triage
    cases = part(CASES, given.part)
    kinds = {f"{route} cases": [row for row in cases if row["route"] == route] for route in Route}
    for name in ("letters", "dilemmas"):
        kinds[name] = part(given.data / f"eval/quandaries/{name}.jsonl", given.part)
    table = []
    for name, rows in kinds.items():
        chosen = report.sample(rows, given.size, given.seed)
        routes = [triage.sort(row["text"]).matter.route for row in chosen]
        right = (
            r == row.get("route", Route.DELIBERATE) for r, row in zip(routes, chosen, strict=True)
        )
        table.append([name, report.share(right), *map(routes.count, Route)])
    report.table(["Texts", "Routed as they should be", *Route], table)


if __name__ == "__main__":
    main()
