"""Recognises a full disk, whichever library reports it."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from inference.errors import QuandaryError

_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota or a limit on a file's size only as a failed write.
_SQLITE_CODES = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "SQLITE_IOERR_WRITE")
_POSTGRESQL_DISK_FULL = "53100"


class DiskFullError(QuandaryError):
    """A write failed for lack of room."""

    def __init__(self, what: str, alternative: str = "") -> None:
        otherwise = f", or {alternative}" if alternative else ""
        super().__init__(
            f"The disk is full: there is no room for {what}. Free some space{otherwise}. "
            "If it has space, look for a quota or a failing disk."
        )


def is_disk_full(error: BaseException) -> bool:
    """Return whether the error, or one that led to it, was caused by a lack of disk space."""
    return any(_reports_full_disk(cause) for cause in causes(error))


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yield the error, and then each error that led to it."""
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


@contextmanager
def naming_full_disk(what: str, alternative: str = "") -> Iterator[None]:
    """Turn a full-disk error into a `DiskFullError` that says what was being written."""
    try:
        yield
    except DiskFullError:
        raise
    except Exception as error:
        if is_disk_full(error):
            raise DiskFullError(what, alternative) from error
        raise


def _reports_full_disk(error: BaseException) -> bool:
    if isinstance(error, DiskFullError):
        return True
    if isinstance(error, OSError) and error.errno:
        return error.errno in _ERRNOS
    if code := getattr(error, "sqlite_errorname", None):
        return code in _SQLITE_CODES
    if code := getattr(error, "sqlstate", None):
        return bool(code == _POSTGRESQL_DISK_FULL)
    # Libraries written in Rust pass on only the operating system's message and error number.
    return any(f"{os.strerror(code)} (os error {code})" in str(error) for code in _ERRNOS)
