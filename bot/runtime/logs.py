"""Logging that cannot hold a quandary, an answer or a token."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from inference.disk import DiskFullError, causes, is_disk_full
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
        if error is None and (handled := sys.exception()) and is_disk_full(handled):
            error = handled  # a warning that the database is out of reach should say why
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
    """Return the error's fix if it has one, and otherwise only its type and where it arose."""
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
    dbos = logging.getLogger("dbos")  # it would otherwise add a handler of its own
    dbos.handlers, dbos.propagate = [handler], False
