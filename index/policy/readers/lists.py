"""Reads a list of rules, one to a row, from a CSV file or a workbook."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path

import openpyxl

from index.policy.blocks import Block, Kind, row, tidy
from index.records import Record, RecordError, read_records, read_table

_RULE = ("text", "rule", "wording", "description", "clause", "requirement", "guideline", "policy")
_SECTION = ("section", "heading", "topic", "category", "title", "area", "policy")
_SERIAL = ("id", "no", "no.", "#", "number", "ref", "")


def read_csv(path: Path) -> Iterator[Block]:
    return _blocks(read_records(path, _RULE))


def read_xlsx(path: Path, content: bytes) -> tuple[list[Block], list[str]]:
    """Return the workbook's blocks, and the names of the sheets that hold no list of rules."""
    blocks, skipped, problem = list[Block](), [], None
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        table = io.StringIO()
        csv.writer(table, lineterminator="\n").writerows(map(_shown, c) for c in sheet.iter_rows())
        lines = enumerate(table.getvalue().splitlines(keepends=True), 1)
        try:
            found = list(_blocks(read_table(path, lines, _RULE)))
        except RecordError as error:
            problem = error
            skipped += [sheet.title] if table.getvalue().strip() else []
        else:
            blocks += [
                Block(Kind.HEADING, sheet.title if len(book.worksheets) > 1 else "", 1),
                *found,
            ]
    if problem and skipped and not blocks:
        raise problem
    return blocks, skipped


def _shown(cell: object) -> str:
    value, form = getattr(cell, "value", None), getattr(cell, "number_format", None) or ""
    if isinstance(value, int | float) and "%" in form:
        return f"{100 * value:g}%"
    return tidy("" if value is None else str(value)).removesuffix(" 00:00:00")


def _blocks(records: Iterable[Record]) -> Iterator[Block]:
    """Yield a row block for each rule, after a heading if the record names a section.

    Other columns stay with the rule, since one such as "Allowed: no" reverses its meaning.
    """
    for _, record in records:
        cells = {name: tidy(str(cell)) for name, cell in record.items() if name not in _SERIAL}
        rule = cells.pop(next((name for name in _RULE if name in cells), ""), "")
        if section := cells.pop(next((name for name in _SECTION if name in cells), ""), ""):
            yield Block(Kind.HEADING, section, 2)
        if rule:
            names = (name.replace("_", " ").capitalize() for name in cells)
            yield row(["", *names], [rule, *cells.values()])
