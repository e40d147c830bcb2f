"""Reads records one at a time from a table, a zipped table or a JSON Lines file."""

import csv
import io
import itertools
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from pydantic import TypeAdapter, ValidationError

from inference.errors import QuandaryError

MAX_BYTES = 512 * 2**20

Line = tuple[int, str]
Record = tuple[int, Mapping[str, object]]

_DELIMITERS = "\t;,"
_HEADER_WITHIN_LINES = 50
_CELL_WITHIN_LINES = 20
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_JSON_OBJECT = TypeAdapter(dict[str, object])


class RecordError(QuandaryError):
    def __init__(self, path: Path, line: int | None, problem: str) -> None:
        super().__init__(f"{path}, line {line}: {problem}" if line else f"{path}: {problem}")


def read_records(path: Path, keys: Collection[str]) -> Iterator[Record]:
    """Yield each record with its line number, and with its field names in snake case.

    A table's header is its first line that names one of `keys`.
    """
    lines = read_lines(path)
    first = next((line for line in lines if line[1].strip()), None)
    if first is None:
        return iter(())
    rest = itertools.chain([first], lines)
    return (
        _objects(path, rest) if first[1].lstrip().startswith("{") else read_table(path, rest, keys)
    )


def read_lines(path: Path) -> Iterator[Line]:
    """Yield the numbered lines of a UTF-8 file, or of the only .tsv file in a zip."""
    number = 0
    try:
        with ExitStack() as stack:
            text = io.TextIOWrapper(_open(path, stack), encoding="utf-8-sig")
            for number, line in enumerate(text, 1):
                yield number, line
    except UnicodeDecodeError as error:
        # Text is decoded a block at a time, so the bad byte may be some lines ahead.
        number += error.object.count(b"\n", 0, error.start) + 1
        raise RecordError(path, number, "this is not UTF-8. Save the file as UTF-8.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        problem = "the zip is damaged or locked. Download it again, or unpack it yourself."
        raise RecordError(path, None, problem) from None
    except OSError as error:
        problem = f"cannot be read ({error.strerror}). Check the path and its permissions."
        raise RecordError(path, None, problem) from None


def _open(path: Path, stack: ExitStack) -> IO[bytes]:
    if path.suffix.lower() != ".zip":
        _require_small(path, path.stat().st_size)
        return stack.enter_context(path.open("rb"))
    archive = stack.enter_context(zipfile.ZipFile(path))
    tables = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith(".tsv") and not member.filename.startswith("__MACOSX/")
    ]
    if len(tables) != 1:
        problem = f"the zip holds {len(tables)} .tsv files. Unpack it and name the one to read."
        raise RecordError(path, None, problem)
    _require_small(path, tables[0].file_size)
    return stack.enter_context(archive.open(tables[0]))


def _require_small(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        problem = f"it holds more than {MAX_BYTES // 2**20} MiB. Split it into smaller files."
        raise RecordError(path, None, problem)


def _objects(path: Path, lines: Iterator[Line]) -> Iterator[Record]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = _JSON_OBJECT.validate_json(line)
        except ValidationError:
            problem = 'this is not a JSON object. Put one on each line, such as {"text": "..."}.'
            raise RecordError(path, number, problem) from None
        yield number, dict(zip(_names(record), record.values(), strict=True))


def read_table(path: Path, lines: Iterator[Line], keys: Collection[str]) -> Iterator[Record]:
    delimiter, header = _header(path, lines, keys)
    width = len(header)
    for number, cells in _split(lines, delimiter, width):
        if any(cell.strip() for cell in cells[width:]):
            problem = (
                f"there are {len(cells)} cells under {width} headings. "
                f"Put double quotes around any text that holds {delimiter!r}."
            )
            raise RecordError(path, number, problem)
        is_header_again = _names(cells[:1]) == header[:1] and _names(cells) == header
        if any(map(str.strip, cells)) and not is_header_again:
            yield number, dict(zip(header, cells, strict=False))


def _header(path: Path, lines: Iterator[Line], keys: Collection[str]) -> tuple[str, list[str]]:
    for number, line in itertools.islice(lines, _HEADER_WITHIN_LINES):
        for delimiter in _DELIMITERS:
            names = _names(_split_loosely(line, delimiter))
            if found := [name for name in names if name in keys]:
                if len(found) > len(set(found)):
                    problem = f'two columns are called "{found[0]}". Rename one.'
                    raise RecordError(path, number, problem)
                return delimiter, names
    problem = 'no header found. Head the column of rules "text", or use JSON Lines with that key.'
    raise RecordError(path, 1, problem)


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip().lower().replace(" ", "_").replace("-", "_") for cell in cells]


def _split(lines: Iterator[Line], delimiter: str, width: int) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and cells.

    A row is parsed as standard CSV if it is valid, and otherwise as one line with stray quotes.
    """
    ahead: deque[Line] = deque()
    while True:
        ahead.extend(itertools.islice(lines, _CELL_WITHIN_LINES - len(ahead)))
        if not ahead:
            return
        number, line = ahead[0]
        quoted = '"' in line and _split_strictly([text for _, text in ahead], delimiter, width)
        cells, spanned = quoted or (_split_loosely(line, delimiter), 1)
        for _ in range(spanned):
            ahead.popleft()
        yield number, cells


def _split_strictly(lines: list[str], delimiter: str, width: int) -> tuple[list[str], int] | None:
    """Return the first row's cells and how many lines it spans, or None if it is misquoted."""
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    spanned = lines[: reader.line_num]
    # Two stray quotes can look like a pair. In a wide table, the sign is that each line spanned
    # already has a full row of cells.
    whole_rows = width > 2 and all(line.count(delimiter) + 1 == width for line in spanned)
    if whole_rows and (len(spanned) > 1 or len(cells) != width):
        return None
    return cells, len(spanned)


def _split_loosely(line: str, delimiter: str) -> list[str]:
    cells = line.removesuffix("\n").split(delimiter)
    return [_unquoted(cell) for cell in cells] if '"' in line else cells


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell
