"""Reads a PDF's lines and tables, leaving out its running headers and footers."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import pdfplumber
from pdfplumber.page import Page

from index.policy.blocks import MINOR, Block, row, tidy
from index.policy.readers.lines import Line, assemble

EDGE = 0.11  # the fraction of a page's height, at top and bottom, that may hold a header or footer
INDENT_POINTS = 9
_PAGE_NUMBER = re.compile(r"\W*(?:page )?#(?: ?(?:of|/) ?#)?\W*")


@dataclass(frozen=True)
class _Printed:
    text: str
    page: int
    top: float
    left: float = 0
    right: float = 0
    size: float = 0
    bold: bool = False
    at_edge: bool = False
    rows: tuple[list[str], ...] = ()  # if it is a table

    @property
    def pattern(self) -> tuple[str, float]:
        return re.sub(r"\d+", "#", self.text.lower()), self.size


def read_pdf(content: bytes) -> tuple[list[Block], list[int]]:
    """Return the PDF's blocks, and the numbers of the pages that are images with no body text."""
    printed: list[_Printed] = []
    scanned = []
    with pdfplumber.open(io.BytesIO(content)) as document:
        pages = len(document.pages)
        for page in document.pages:
            found = sorted(_printed(page), key=lambda one: one.top)
            if page.images and all(one.at_edge for one in found):
                scanned.append(page.page_number)
            printed += found
            page.close()  # otherwise its characters stay in memory
    repeats = Counter(one.pattern for one in printed if one.at_edge)
    body = [
        one
        for one in printed
        if not one.at_edge
        or not (repeats[one.pattern] >= max(2, pages / 3) or _PAGE_NUMBER.fullmatch(one.pattern[0]))
    ]
    return list(assemble(list(_parts(body)))) if body else [], scanned


def _printed(page: Page) -> Iterator[_Printed]:
    number, outside = page.page_number, page
    # A table may have only vertical borders, drawn row by row, so their ends mark the rows.
    ends = sorted({edge[end] for edge in page.vertical_edges for end in ("top", "bottom")})
    for table in page.find_tables({"explicit_horizontal_lines": ends}):
        rows = tuple([(cell or "") for cell in cells] for cells in table.extract())
        if len(rows) > 1 and len(rows[0]) > 1:
            yield _Printed("", number, table.bbox[1], rows=rows)
            outside = outside.outside_bbox(table.bbox, strict=False)
    for line in outside.extract_text_lines(x_tolerance_ratio=0.15):
        letters = [char for char in line["chars"] if char["text"].isalnum()] or line["chars"]
        size = Counter(round(char["size"], 1) for char in letters).most_common(1)[0][0]
        bold = all("bold" in char["fontname"].lower() for char in letters)
        at_edge = not EDGE < (line["top"] + size / 2) / page.height < 1 - EDGE
        if text := tidy(re.sub("\xad$", "-", line["text"])):
            yield _Printed(text, number, line["top"], line["x0"], line["x1"], size, bold, at_edge)


def _parts(body: list[_Printed]) -> Iterator[Line | Block]:
    sizes = Counter[float]()
    for one in body:
        sizes[one.size] += len(one.text)
    usual = sizes.most_common(1)[0][0]
    larger = sorted((size for size in sizes if size > 1.08 * usual), reverse=True)
    steps = Counter(round(b.top - a.top) for a, b in pairwise(body) if b.text[:1].islower())
    leading = steps.most_common(1)[0][0] if steps else 1.3 * usual
    left = min((one.left for one in body if one.text), default=0)
    right = max(one.right for one in body)
    header: list[str] = []
    for before, one in pairwise([body[0], *body]):
        if one.rows:
            runs_on = before.rows and before.page < one.page and len(one.rows[0]) == len(header)
            header = header if runs_on else one.rows[0]
            yield from (row(header, cells, one.page) for cells in one.rows if cells != header)
            continue
        rank = (
            min(1 + larger.index(one.size), MINOR - 1) if one.size in larger else MINOR * one.bold
        )
        gap = one.page == before.page and one.top - before.top > 1.2 * leading * one.size / usual
        room = right - before.right > (len(one.text.split()[0]) + 3) * one.size * 0.6
        apart = gap or (room and not one.text[0].islower())
        yield Line(one.text, round((one.left - left) / INDENT_POINTS), apart, rank, one.page)
