"""The bot's processes, and the faults that befall them."""

import os
import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

from filelock import FileLock


class Fleet:
    def __init__(self, folder, slack, model, postgres, size):
        self.folder, self.slack, self.model, self.postgres = folder, slack, model, postgres
        self.settings = {
            "SLACK_URL": slack.api_url,
            "SLACK_BOT_TOKEN": slack.bot_token,
            "SLACK_APP_TOKEN": slack.app_token,
            "MODEL_URL": model.url,
            "MODEL_DEADLINE": "2",
            "DATABASE_URL": postgres.new_database() if postgres else "",
            "HOME": str(folder / "home"),
        }
        self.chance, self.seats = random.Random(0), []
        self.log = (folder / "log").open("a")
        self.replicas = [self.start(number) for number in range(size)]

    def start(self, number):
        settings = self.settings | {"CACHE": str(self.folder / f"cache{number}")}
        inherited = {name: value for name, value in os.environ.items() if "QUANDARY" not in name}
        environment = inherited | {f"QUANDARY_{name}": value for name, value in settings.items()}
        command = [sys.executable, "-m", "tests.faults.replica"]
        return subprocess.Popen(command, env=environment, stderr=self.log)

    def close(self):
        for replica in self.replicas:
            replica.kill()
            replica.wait()
        self.log.close()

    def revive(self):
        """As a supervisor would, after a start that the database refused."""
        for number, replica in enumerate(self.replicas):
            if replica.poll() is not None:
                self.replicas[number] = self.start(number)

    def kill(self):
        victim = self.chance.choice(self.replicas)
        victim.kill()
        victim.wait()

    def vanish(self):
        """Its name is kept from its successor, so another replica must take its jobs."""
        self.kill()
        for path in (self.folder / "home").glob("replica-*.lock"):
            try:
                self.seats.append(FileLock(path).acquire(blocking=False))
            except TimeoutError:
                continue

    def rate_limit(self):
        for method in ("chat.postMessage", "chat.update"):
            self.slack.rate_limit(method, 2)

    def lose_replies(self):
        for method in ("chat.postMessage", "chat.update"):
            self.slack.lose_reply(method, 2)

    def drop_sockets(self):
        self.slack.drop_sockets()

    def silence_model(self):
        self.model.silent_until = time.monotonic() + 4

    def restart_database(self):
        """SQLite has no server, so it is locked instead."""
        if self.postgres:
            self.postgres.stop()
            time.sleep(2)
            self.postgres.start()
            return
        with closing(sqlite3.connect(self.folder / "home/quandary.sqlite", timeout=30)) as db:
            db.execute("BEGIN EXCLUSIVE")
            time.sleep(4)
