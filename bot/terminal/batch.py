"""Reads a command's input, be it TEXT, standard input or a batch, and prints a result for each."""

import codecs
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import BaseModel, ValidationError, field_validator

from bot.logs import describe
from bot.terminal.output import note, write_json
from inference.errors import QuandaryError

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
    """`answer` prints for a person unless JSON is wanted. `failed` is the row for a bad line."""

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
    """Python lets bytes that are not text into `argv`, and nothing could store them."""
    return _decode(os.fsencode(text))


def _text(given: str) -> str:
    return _decode(sys.stdin.buffer.read()) if given == "-" else argument(given)


def _decode(raw: bytes) -> str:
    try:
        return raw.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise QuandaryError("The text is not UTF-8. Save it as UTF-8.") from None


def _lines(path: str) -> list[tuple[int, bytes]]:
    """Bytes, so that one undecodable line spoils no other."""
    try:
        lines = (sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()).splitlines()
    except OSError as error:
        raise QuandaryError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if lines and lines[0].startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise QuandaryError(f"{path} is UTF-16. Save it as UTF-8.")
    numbered = enumerate(lines, 1)
    filled = [(n, line) for n, line in numbered if line.removeprefix(codecs.BOM_UTF8).strip()]
    if not filled:
        note(f"{path} is empty.")
    return filled


def _parse(line: bytes) -> Request:
    try:
        return Request.model_validate_json(_decode(line))
    except ValidationError as error:
        first = error.errors()[0]
        problem = ": ".join([*map(str, first["loc"]), first["msg"].replace("line 1 ", "")])
        raise QuandaryError(f'{problem}. Write each line as {{"text": "..."}}') from None
