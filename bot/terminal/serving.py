"""The `quandary serve` and `quandary manifest` commands."""

import json
import logging
import signal
import sys
import threading
from argparse import Namespace

from bot.runtime import logs
from bot.slack.manifest import manifest_for
from bot.terminal.session import Session
from inference.errors import QuandaryError


def serve(session: Session, arguments: Namespace) -> None:
    from bot.runtime.preparation import prepare
    from bot.runtime.server import running  # imported here: `manifest` needs no Bolt or DBOS
    from bot.store.shared_index import SharedIndex

    settings, models = session.settings, session.models
    logs.configure(logging.INFO, structured=not sys.stderr.isatty())
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # while it is still starting
    with running(settings, models) as server:
        signal.signal(signal.SIGTERM, lambda *_: server.ended.set())
        if settings.role != "receiver":
            fetch = settings.fetch_corpora and not arguments.no_fetch
            index = (
                SharedIndex(server.case_service.database, settings.index_path) if fetch else None
            )
            threading.Thread(
                target=prepare, args=(models, index, server.ended), daemon=True
            ).start()
        server.ended.wait()
    if server.failure:
        raise QuandaryError(server.failure)


def manifest(_session: Session, arguments: Namespace) -> None:
    if arguments.url and not arguments.url.startswith("https://"):
        raise QuandaryError(
            "--url must start with https://, as in https://bot.example/slack/events"
        )
    print(json.dumps(manifest_for(arguments.url, agent=arguments.agent), indent=2))
