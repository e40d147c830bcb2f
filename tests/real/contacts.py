"""Run inside a new network namespace: one conversation, and every address that was contacted."""

import json
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.serving import served
from bot.fake_slack.driver import Slack
from bot.screens.notices import Label, Notice
from bot.slack.manifest import manifest_for
from tests.fakes import QUANDARY
from tests.faults.model import scripted_model

TCP, SYN, IP = 6, 2, 0x0800
UNUSED_PORT = 9


def watch(wire, contacted):
    """Every connection that is opened, and every packet that is not TCP, as a name lookup is."""
    while True:
        packet, (_, kind, *_) = wire.recvfrom(128)
        if kind != IP:
            contacted.add(f"a packet of kind {kind:x}")
            continue
        start = 4 * (packet[0] & 15)
        if packet[9] != TCP or packet[start + 13] == SYN:
            (port,) = struct.unpack_from("!H", packet, start + 2)
            contacted.add(f"{socket.inet_ntoa(packet[16:20])}:{port}")


if __name__ == "__main__":
    # Every address is routed to the namespace's own loopback, so an attempt shows and goes nowhere.
    for command in (
        "link set lo up",
        "route add local 0.0.0.0/0 dev lo",
        "-6 route add local ::/0 dev lo",
    ):
        subprocess.run(["ip", *command.split()], check="-6" not in command)
    seen = set()
    tap = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, socket.htons(3))
    threading.Thread(target=watch, args=(tap, seen), daemon=True).start()
    with (
        tempfile.TemporaryDirectory() as home,
        Slack(manifest_for(), patience=300) as slack,
        scripted_model() as model,
    ):
        hosted = {"model_url": model.url} if sys.argv[1] == "hosted" else {}
        with served(slack, Path(home), **hosted) as bot:
            with suppress(OSError):  # which shows that the tap works
                socket.create_connection(("127.0.0.1", UNUSED_PORT))
            slack.open_home("alice", "messages")
            slack.dm("alice", QUANDARY)
            slack.click(
                "alice", slack.wait_for_message("alice", button=Label.APPROVE), Label.APPROVE
            )
            slack.wait_for_message("alice", Notice.CAUTION, button=Label.HELPFUL)
            health = f"127.0.0.1:{bot.environ()['QUANDARY_HEALTH_PORT']}"
    names = {urlsplit(slack.api_url).netloc: "Slack", urlsplit(model.url).netloc: "the model"}
    names |= {f"127.0.0.1:{UNUSED_PORT}": "the test", health: "the test"}
    print(json.dumps(sorted({names.get(address, address) for address in seen})))
