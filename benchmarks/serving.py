"""`quandary serve` in a process of its own, against the fake Slack."""

import os
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from bot.fake_slack.driver import Slack


def environment(home: Path, **settings: str) -> dict[str, str]:
    """This shell's models, with none of its data."""
    own = {"home": str(home), "database_url": "", "http_port": "", "fetch_corpora": "false"}
    return os.environ | {f"QUANDARY_{name.upper()}": v for name, v in (own | settings).items()}


@contextmanager
def served(slack: Slack, home: Path, **settings: str) -> Iterator[psutil.Process]:
    """Once it is ready."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings |= {"slack_url": slack.api_url, "health_port": str(port), "listen": "127.0.0.1"}
    settings |= {"slack_bot_token": slack.bot_token, "slack_app_token": slack.app_token}
    command = [str(Path(sys.executable).with_name("quandary")), "serve"]
    with subprocess.Popen(command, env=environment(home, **settings)) as process:
        try:
            while not _ready(port):
                if process.poll() is not None:
                    raise SystemExit("The bot did not start.")
                time.sleep(0.1)
            yield psutil.Process(process.pid)
        finally:
            process.kill()


def _ready(port: int) -> bool:
    with suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/readyz"):
        return True
    return False
