"""`quandary serve` and `quandary manifest`."""

import json
import signal
import threading
from argparse import Namespace

from bot.slack.manifest import MANIFEST
from bot.terminal.session import Session


def serve(session: Session, arguments: Namespace) -> None:
    from bot.slack import server  # `manifest` has no use for Bolt or DBOS

    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    with server.running(session.settings, session.models):
        fetch = session.settings.fetch_corpora and not arguments.no_fetch
        server.prepare_in_background(session.models, fetch=fetch)
        stop.wait()


def manifest(_session: Session, _arguments: Namespace) -> None:
    print(json.dumps(MANIFEST, indent=2))
