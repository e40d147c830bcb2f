"""Configures logging so that no quandary, answer or token is logged."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from inference.disk import DiskFullError, causes, is_disk_full
from inference.errors import QuandaryError

# Loggers whose messages are kept. DBOS sees only ids, but other libraries may quote user text.
_TRUSTED = ("bot", "chains", "index", "inference", "moral", "dbos")


class Discreet(logging.Formatter):
    """A formatter that replaces text that may be private with where it came from.

    This applies to messages from untrusted libraries and to unexpected exceptions.
    """

    def __init__(self, *, structured: bool) -> None:
        super().__init__()
        self._structured = structured

    def format(self, record: logging.LogRecord) -> str:
        trusted = record.name.partition(".")[0] in _TRUSTED
        place = f"in {record.funcName} ({record.filename}:{record.lineno})"
        error = record.exc_info[1] if record.exc_info else None
        if error is None and (handled := sys.exception()) and is_disk_full(handled):
            error = handled  # so that a warning about an unreachable database gives the cause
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
    """Return an expected error's message, or only the type and traceback of any other."""
    if is_disk_full(error):
        return _describe_full_disk(error)
    if isinstance(error, QuandaryError):
        return str(error)
    frames = traceback.format_list(traceback.extract_tb(error.__traceback__))
    return f"{type(error).__name__}\n{''.join(frames)}".rstrip()


def _describe_full_disk(error: BaseException) -> str:
    if named := next((one for one in causes(error) if isinstance(one, DiskFullError)), None):
        return str(named)
    if any(hasattr(one, "sqlite_errorname") for one in causes(error)):
        return str(DiskFullError("the database in QUANDARY_HOME"))
    if any(hasattr(one, "sqlstate") for one in causes(error)):
        return str(DiskFullError("the database on the PostgreSQL server"))
    if isinstance(error, QuandaryError):
        return f"The disk is full. Free some space. {error}"
    return str(DiskFullError("the output, or a file in QUANDARY_HOME, QUANDARY_CACHE or TMPDIR"))


def configure(level: int, *, structured: bool = False) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(Discreet(structured=structured))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    dbos = logging.getLogger("dbos")  # DBOS adds its own handler if this logger has none
    dbos.handlers, dbos.propagate = [handler], False
