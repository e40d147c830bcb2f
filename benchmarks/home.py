"""Times a moderator's App Home with a short review queue and with a long one.

Run: python -m benchmarks.home
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path

from bot.conversation.case import Case, Place, Review, Stage, Status, Turn, Via
from bot.conversation.effects import Act, Record
from bot.models import Models
from bot.screens.home import home
from bot.screens.notice_builder import NoticeBuilder
from bot.settings import Settings
from bot.slack.blocks import Blocks, Json
from bot.store import audit, cases, review_queue
from bot.store.database import Database
from moral.gate.verdict import Category

SIZES = (30, 10_000)
ROUNDS = 300
WORKSPACE = "T1"
MODERATORS = ("UMIA", "UMAX")


def fill(database: Database, items: int, workspace: str, readers: tuple[str, ...]) -> None:
    categories = [*Category, None]
    with database.writing("fill") as db:
        for n in range(items):
            category = categories[n % len(categories)]
            review = Review(1, 0, category, Stage.WAITING, readers=readers, queued_at=n)
            place, turn = Place(workspace, Via.DM), Turn(0, Status.HELD)
            case = Case(f"{n:016x}", f"U{n % 500}", place, n, "Should I?", turns=(turn,))
            cases.save(db, case.noted(review), n)
            review_queue.update(db, case, case.noted(review))
            audit.add(db, workspace, Record(Act.HELD, case.item(review), category=category), n)


def opener(stack: ExitStack, folder: Path, items: int) -> Callable[[], Json]:
    """Returns a function that does all that opening Home does, short of calling Slack."""
    settings = Settings(home=folder, database_url=None, moderators=MODERATORS)
    builder = NoticeBuilder(settings, lambda: Models(settings).judge)
    database = stack.enter_context(closing(Database.from_settings(settings)))
    fill(database, items, WORKSPACE, MODERATORS)

    def open_home() -> Json:
        with database.reading() as db:
            screen = home(builder, db, WORKSPACE, MODERATORS[0], now=items)
        return Blocks(builder, MODERATORS[0]).home(screen)

    return open_home


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        openers = {size: opener(stack, Path(folder, str(size)), size) for size in SIZES}
        seconds: dict[int, list[float]] = {size: [] for size in SIZES}
        for _ in range(ROUNDS):  # in turns, so that both meet the same load
            for size, open_home in openers.items():
                started = time.perf_counter()
                open_home()
                seconds[size].append(time.perf_counter() - started)
        views = {size: open_home() for size, open_home in openers.items()}
    medians = {size: statistics.median(times) for size, times in seconds.items()}
    print("| Queued items | Median, ms | Blocks (limit 100) | Bytes |\n|---|---|---|---|")
    for size, view in views.items():
        blocks, length = len(view["blocks"]), len(json.dumps(view))
        print(f"| {size:,} | {medians[size] * 1000:.2f} | {blocks} | {length:,} |")
    ratio = medians[SIZES[1]] / medians[SIZES[0]]
    print(f"\nRatio: {ratio:.2f} (target: 2 at most)")
    return int(ratio > 2)


if __name__ == "__main__":
    sys.exit(main())
