"""Logging that cannot hold a quandary, an answer or a token."""

import logging
import sys
import traceback

from inference.errors import QuandaryError

# DBOS sees only ids. Any other library may quote a payload or a prompt.
_TRUSTED = ("bot", "chains", "index", "inference", "moral", "dbos")


class Discreet(logging.Formatter):
    """Says where a library's message or an exception came from, and not what it said."""

    def format(self, record: logging.LogRecord) -> str:
        trusted = record.name.partition(".")[0] in _TRUSTED
        place = f"in {record.funcName} ({record.filename}:{record.lineno})"
        said = record.getMessage() if trusted else place
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {said}"
        error = record.exc_info[1] if record.exc_info else None
        return f"{line} {describe(error)}" if error else line


def describe(error: BaseException) -> str:
    if isinstance(error, QuandaryError):
        return str(error)
    frames = traceback.format_list(traceback.extract_tb(error.__traceback__))
    return f"{type(error).__name__}\n{''.join(frames)}".rstrip()


def configure(level: int) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Discreet())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    dbos = logging.getLogger("dbos")  # it would otherwise add a handler of its own
    dbos.handlers, dbos.propagate = [handler], False
