"""The `quandary demo` command."""

import signal
import sys
import threading
from argparse import Namespace

from bot.demo import site
from bot.terminal.output import note, write
from bot.terminal.session import Session
from inference.errors import QuandaryError


def demo(session: Session, arguments: Namespace) -> None:
    if not 0 < arguments.port < 2**16:
        raise QuandaryError("--port must be from 1 to 65535.")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with site.demo(session.settings, session.make_models, arguments.port) as models:
        write(f"Open http://{site.HOST}:{arguments.port}")
        note("Ctrl-C stops the demo, and deletes all that was asked in it.")
        models.warm()
        threading.Event().wait()
