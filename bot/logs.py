"""Logging that cannot hold a quandary, an answer or a token."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from inference.errors import QuandaryError

# DBOS sees only ids. Any other library may quote a payload or a prompt.
_TRUSTED = ("bot", "chains", "index", "inference", "moral", "dbos")


class Discreet(logging.Formatter):
    """Says where a library's message or an exception came from, and not what it said."""

    def __init__(self, *, structured: bool) -> None:
        super().__init__()
        self._structured = structured

    def format(self, record: logging.LogRecord) -> str:
        trusted = record.name.partition(".")[0] in _TRUSTED
        place = f"in {record.funcName} ({record.filename}:{record.lineno})"
        error = record.exc_info[1] if record.exc_info else None
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage() if trusted else place,
            "task": getattr(record, "task", ""),
            "case": getattr(record, "case", ""),
            "error": describe(error) if error else "",
        }
        filled = {name: value for name, value in fields.items() if value}
        return json.dumps(filled) if self._structured else " ".join(filled.values())


def describe(error: BaseException) -> str:
    if isinstance(error, QuandaryError):
        return str(error)
    frames = traceback.format_list(traceback.extract_tb(error.__traceback__))
    return f"{type(error).__name__}\n{''.join(frames)}".rstrip()


def configure(level: int, *, structured: bool = False) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Discreet(structured=structured))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    dbos = logging.getLogger("dbos")  # it would otherwise add a handler of its own
    dbos.handlers, dbos.propagate = [handler], False
