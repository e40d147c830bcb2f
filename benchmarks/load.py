"""Acks under load: a crowd that asks at once while the local model writes, and a full database."""

import argparse
import statistics
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import sqlalchemy as sa

from benchmarks import report
from benchmarks.serving import served
from bot.conversation.case import Case, Place, Status, Turn, Via
from bot.fake_slack.driver import Slack
from bot.fake_slack.entities import TEAM
from bot.settings import Settings
from bot.slack.manifest import manifest_for
from bot.store import cases, tables
from bot.store.database import Database

QUESTION = "My neighbour asked me to water her plants, and I forgot. Should I tell her, number {}?"
ONE_BY_ONE = 200


def _acks(slack: Slack) -> list[float]:
    """Milliseconds, for people's questions. One that was not acked counts as for ever."""
    asked = (
        d for d in slack.deliveries if d.payload.get("event", {}).get("user", "")[:6] == "UCROWD"
    )
    return [1000 * delivery.seconds if delivery.acked else np.inf for delivery in asked]


def crowd(people: int, seconds: float) -> list[object]:
    with tempfile.TemporaryDirectory() as home, Slack(manifest_for(), patience=120) as slack:
        with served(slack, Path(home)):
            slack.dm("first", QUESTION.format("one"))
            slack.click("first", slack.wait_for_message("first", button="Approve"), "Approve")
            slack.wait_for_message("first", "I am writing")
            together = threading.Barrier(people)

            def ask(number: int) -> None:
                together.wait()
                time.sleep(seconds * number / people)
                slack.dm(f"crowd{number}x", QUESTION.format(number))

            with ThreadPoolExecutor(people) as pool:
                list(pool.map(ask, range(people)))
        acks = _acks(slack)
    figures = np.percentile(acks, [50, 99, 100], method="higher")
    return [len(acks), f"{seconds:g} s", *(f"{figure:.0f}" for figure in figures)]


def stored(count: int) -> list[float]:
    with tempfile.TemporaryDirectory() as home, Slack(manifest_for()) as slack:
        with closing(
            Database.from_settings(Settings(home=Path(home), database_url=None))
        ) as database:
            _fill(database, count)
        with served(slack, Path(home), role="receiver"):
            for number in range(ONE_BY_ONE):
                slack.dm(f"crowd{number}x", QUESTION.format(number))
        return _acks(slack)


def _fill(database: Database, count: int) -> None:
    turns, now = (Turn(0, Status.CANCELLED),), time.time()
    with database.writing("benchmark") as db:
        cases.save(db, Case("model", "U0", Place(TEAM, Via.DM), now, QUESTION, turns=turns), now)
        model = db.execute(sa.select(tables.cases)).one()._asdict()
        for start in range(0, count, 1000):
            copies = [
                model | {"id": f"{n:x}", "asker": f"U{n % 5000}"}
                for n in range(start, start + 1000)
            ]
            db.execute(sa.insert(tables.cases), copies)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--people", type=int, default=200)
    options.add_argument("--size", type=int, default=100_000, help="stored cases")
    given = options.parse_args()
    report.table(
        ["Acks", "Asked within", "Median, ms", "p99", "Slowest"],
        (crowd(given.people, seconds) for seconds in (0, 0, 0, 2)),
    )
    empty, full = stored(0), stored(given.size)
    report.table(
        ["Stored cases", f"An ack, ms ({ONE_BY_ONE} in turn)", "Ratio of medians"],
        (
            [
                f"{count:,}",
                report.mean(acks, 2),
                f"{statistics.median(acks) / statistics.median(empty):.2f}",
            ]
            for count, acks in [(0, empty), (given.size, full)]
        ),
    )


if __name__ == "__main__":
    main()
