"""Real processes, against the stand-in, under faults: `make faults`."""

import argparse
import itertools
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psutil

from bot.fake_slack.delivery import Timing
from bot.fake_slack.driver import Slack
from bot.slack.manifest import manifest_for
from tests.faults.fleet import Fleet
from tests.faults.model import scripted_model
from tests.faults.people import converse, duplicates
from tests.postgres import MISSING, PROGRAMS, postgres

PEOPLE_AT_ONCE = 40
FAULTS = {
    "kill -9": Fleet.kill,
    "replicas that never returned": Fleet.vanish,
    "bursts of 429s": Fleet.rate_limit,
    "database restarts": Fleet.restart_database,
    "bursts of lost replies": Fleet.lose_replies,
    "dropped sockets": Fleet.drop_sockets,
    "model outages": Fleet.silence_model,
}


def disturb(fleet, talks, counts):
    """Each kind in turn, at random moments, while conversations are left to start."""
    for name in itertools.cycle(FAULTS):
        time.sleep(fleet.chance.uniform(2, 6))
        if all(talk.done() for talk in talks):
            return
        if not all(talk.running() or talk.done() for talk in talks) or not counts[name]:
            FAULTS[name](fleet)
            counts[name] += 1
        fleet.revive()


def weigh(fleet, talks, counts):
    for share in range(1, 6):
        talks[len(talks) * share // 5 - 1].result()
        megabytes = psutil.Process(fleet.replicas[0].pid).memory_info().rss // 10**6
        counts[f"MB after {len(talks) * share // 5}"] = megabytes


def run(database, size, calm):
    counts = Counter()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = stack.enter_context(postgres()) if database == "postgres" else None
        retries = Timing(retry_after=(0, 2, 5, 5, 10, 10, 20, 20, 40))  # Slack's, but sooner
        slack = stack.enter_context(Slack(manifest_for(), retries, patience=120))
        model = stack.enter_context(scripted_model())
        fleet = stack.enter_context(closing(Fleet(folder, slack, model, server, 1 if calm else 2)))
        slack.wait_for_sockets(len(fleet.replicas))
        with ThreadPoolExecutor(PEOPLE_AT_ONCE) as people:
            talks = [people.submit(converse, slack, number, counts) for number in range(size)]
            (weigh if calm else disturb)(fleet, talks, counts)
        log = (folder / "log").read_text()
        counts["model timeouts"] = model.timeouts
        counts["hand-overs"] = sum(
            "Took" in line and "Took 0" not in line for line in log.splitlines()
        )
        failures = {
            "lost cases": sum(not talk.result() for talk in talks),
            "duplicate answers": sum(duplicates(slack, number) for number in range(size)),
            "ungated messages": sum("FORGE" in str(call.arguments) for call in slack.calls),
        }
    print(f"\n{database}: {size} conversations")
    for name, count in [*sorted(counts.items()), *failures.items()]:
        print(f"{count:>7}  {name}", flush=True)
    if any(failures.values()):
        print(log[-20_000:], file=sys.stderr)
    return not any(failures.values())


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--size", type=int, default=500, help="conversations on each database")
    options.add_argument("--database", choices=["sqlite", "postgres"], action="append")
    options.add_argument(
        "--calm", action="store_true", help="no faults: watch one replica's memory"
    )
    given = options.parse_args()
    databases = given.database or ["sqlite", "postgres"]
    if "postgres" in databases and not PROGRAMS:
        sys.exit(f"{MISSING}. Install it, or add: --database sqlite")
    outcomes = [run(database, given.size, given.calm) for database in databases]
    sys.exit(not all(outcomes))
