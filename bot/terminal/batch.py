"""Reads a command's input from TEXT, standard input or a batch file, and prints the results."""

import codecs
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel, ValidationError, field_validator

from bot.runtime.logs import describe
from bot.terminal.output import note, write_json
from inference.errors import QuandaryError

MAX_BYTES = 4 * 2**20  # of standard input, or of one line of a batch

Row = Mapping[str, object]


class Request(BaseModel, frozen=True):
    text: str
    context: str | None = None

    @field_validator("text")
    @classmethod
    def _stripped(cls, text: str) -> str:
        return text.strip()


class RowError(QuandaryError):
    """A failure that still has a result to print."""

    def __init__(self, message: str, row: Row) -> None:
        super().__init__(message)
        self.row = row


def wants_json(arguments: Namespace) -> bool:
    return bool(arguments.json or arguments.batch is not None)


def run(arguments: Namespace, answer: Callable[[Request], Row], failed: Row) -> int:
    """Call `answer` on each input, and return the exit status.

    `answer` prints its own output unless JSON is wanted, in which case its row is printed here.
    `failed` is the row for a batch line that fails without a result of its own.
    """

    def attempt(request: Request) -> Row:
        if not request.text:
            raise QuandaryError("The text is empty. Give a sentence or more.")
        return answer(request)

    if arguments.batch is None:
        try:
            row = attempt(Request(text=_text(arguments.text)))
        except RowError as error:
            if arguments.json:
                write_json({**error.row, "error": str(error)})
            raise
        if arguments.json:
            write_json(row)
        return 0
    status = 0
    for number, line in _lines(arguments.batch):
        try:
            row = attempt(_parse(line))
        except Exception as error:  # noqa: BLE001 - no line may stop the run
            problem = describe(error).partition("\n")[0]
            note(f"{arguments.batch}, line {number}: {problem}")
            known = error.row if isinstance(error, RowError) else failed
            row, status = {**known, "line": number, "error": problem}, 1
        write_json(row)
    return status


def argument(text: str) -> str:
    """Return a command-line argument as text, or raise an error if it is not UTF-8.

    Python allows undecodable bytes in `argv`, and they could not be stored.
    """
    return _decode(os.fsencode(text))


def _text(given: str) -> str:
    if given != "-":
        return argument(given)
    return _decode(_within_limit(sys.stdin.buffer.read(MAX_BYTES + 1)))


def _within_limit(raw: bytes | None) -> bytes:
    if raw is None or len(raw) > MAX_BYTES:
        raise QuandaryError(
            f"The text is too long to read: it is over {MAX_BYTES // 2**20} MiB. Shorten it."
        )
    return raw


def _decode(raw: bytes) -> str:
    try:
        return raw.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise QuandaryError("The text is not UTF-8. Save it as UTF-8.") from None


def _lines(path: str) -> list[tuple[int, bytes | None]]:
    """Return the numbered lines that are not blank, with None for one that is too long.

    The lines stay as bytes, so that an undecodable line does not affect the others.
    """
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            lines = list(_read_lines(file))
    except OSError as error:
        raise QuandaryError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if lines and (lines[0] or b"").startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise QuandaryError(f"{path} is UTF-16. Save it as UTF-8.")
    filled = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line is None or line.removeprefix(codecs.BOM_UTF8).strip()
    ]
    if not filled:
        note(f"{path} is empty.")
    return filled


def _read_lines(file: BinaryIO) -> Iterator[bytes | None]:
    """Yield each line, or None for one that is too long, which is skipped without being kept."""
    text = io.TextIOWrapper(file, "latin-1")  # one character for each byte, and any line ending
    try:
        while line := text.readline(MAX_BYTES + 1):
            if len(content := line.removesuffix("\n")) <= MAX_BYTES:
                yield content.encode("latin-1")
                continue
            while line and not line.endswith("\n"):
                line = text.readline(MAX_BYTES)
            yield None
    finally:
        text.detach()  # standard input stays open


def _parse(line: bytes | None) -> Request:
    try:
        return Request.model_validate_json(_decode(_within_limit(line)))
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join([*map(str, first["loc"]), first["msg"].replace("line 1 ", "")])
        raise QuandaryError(f'{problem}. Write each line as {{"text": "..."}}') from None
