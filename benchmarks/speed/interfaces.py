"""The product as people meet it: in Slack, in the terminal, and in a batch. All in seconds."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.serving import environment
from benchmarks.speed.inputs import FOLLOW_UP
from bot.fake_slack.driver import Slack
from bot.fake_slack.entities import Message
from bot.screens.notices import Label, Notice

QUANDARY = Path(sys.executable).with_name("quandary")


def in_slack(
    slack: Slack, quandary: str, reading: float = 0, *, whole: bool = True
) -> dict[str, float]:
    person, waits = f"p{len(slack.workspace.users)}x", {}

    def wait(name: str, since: float, words: str = "", button: str = "") -> Message:
        found = slack.wait_for_message(person, words, button=button)
        waits[name] = time.perf_counter() - since
        return found

    asked = time.perf_counter()
    slack.dm(person, quandary)
    waits["Ack"] = time.perf_counter() - asked
    card = wait("Card", asked, button=Label.APPROVE)
    time.sleep(reading)
    approved = time.perf_counter()
    slack.click(person, card, Label.APPROVE)
    wait("First perspective", approved, Notice.CAUTION)
    if Label.REPORT not in wait("Whole answer", approved, button=Label.AGAIN).buttons:
        del waits["Whole answer"]  # it was held, and so cut short
    if whole:
        replied = time.perf_counter()
        slack.reply(person, card, FOLLOW_UP)
        slack.wait(
            lambda: any(
                m.thread_ts and Notice.CAUTION in m.shown for m in slack.bot_messages(person)
            )
        )
        waits["Follow-up"] = time.perf_counter() - replied
    return waits


def peak_gigabytes(process: psutil.Process) -> float:
    """Linux keeps the peak. Elsewhere this is the present size."""
    status = Path(f"/proc/{process.pid}/status")
    peak = re.search(r"VmHWM:\s+(\d+)", status.read_text()) if status.exists() else None
    return (1024 * int(peak[1]) if peak else process.memory_info().rss) / 1e9


def command(
    home: Path, *arguments: str | Path, texts: Sequence[str] = (), program: Path = QUANDARY
) -> float:
    batch = "".join(json.dumps({"text": text}) + "\n" for text in texts).encode()
    started = time.perf_counter()
    subprocess.run(
        [program, *arguments], input=batch, env=environment(home), check=True, capture_output=True
    )
    return time.perf_counter() - started
