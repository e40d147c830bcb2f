"""Reads HTML, and reads Markdown and DOCX by first converting them to HTML."""

import io
import re
from collections.abc import Iterator

import mammoth
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString
from markdown_it import MarkdownIt

from index.policy.blocks import BULLET, MINOR, Block, Kind, could_head, row, tidy

_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_BLOCKS = [*_HEADINGS, "p", "div", "ul", "ol", "li", "table", "dl", "dt", "dd", "blockquote", "pre"]
_BLOCKS += ["section", "article", "main", "body", "html", "details", "summary", "header", "hr"]
_UNREAD = "head, script, style, nav, footer, template, noscript, del, s, strike, [hidden]"
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\n")
CRAMPED_HEADING = re.compile(r"^#{1,6}(?=[A-Z])", re.MULTILINE)  # older Markdown allowed "##Pay"
_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='toc'] => !
p[style-name^='List Bullet 2'] => ul > li > ul > li:fresh
p[style-name^='List Bullet'] => ul > li:fresh
"""


def read_markdown(text: str) -> Iterator[Block]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return read_html(parser.render(CRAMPED_HEADING.sub(r"\g<0> ", _FRONT_MATTER.sub("", text))))


def read_docx(content: bytes) -> Iterator[Block]:
    no_pictures = mammoth.images.img_element(lambda _: {})
    return read_html(
        mammoth.convert_to_html(
            io.BytesIO(content), style_map=_WORD_STYLES, convert_image=no_pictures
        ).value
    )


def read_html(content: str | bytes) -> Iterator[Block]:
    page = BeautifulSoup(content, "html.parser")
    for unread in page.select(_UNREAD):
        unread.decompose()
    for line_break in page("br"):
        line_break.replace_with(" ")
    return _blocks(page.find("main") or page, 0)


def _blocks(parent: Tag, depth: int) -> Iterator[Block]:
    run: list[PageElement] = []
    for child in parent.children:
        if not isinstance(child, Tag) or not (child.name in _BLOCKS or child.find(_BLOCKS)):
            run += [] if isinstance(child, PreformattedString) else [child]
            continue
        yield from _prose(run, depth)
        run = []
        if child.name in _HEADINGS:
            yield Block(Kind.HEADING, tidy(child.get_text()), int(child.name[1]))
        elif child.name in ("dt", "summary"):
            yield Block(Kind.HEADING, tidy(child.get_text()), MINOR)
        elif child.name == "table" and not child.find([*_HEADINGS, "table"]):  # not for layout
            yield from _table(child)
        else:
            yield from _blocks(child, depth + (child.name in ("ul", "ol")))
    yield from _prose(run, depth)


def _prose(run: list[PageElement], depth: int) -> Iterator[Block]:
    filled = [part for part in run if part.get_text().strip()]
    text = tidy("".join(str(p) if isinstance(p, NavigableString) else p.get_text() for p in run))
    names = {part.name if isinstance(part, Tag) else "" for part in filled}
    if not text or (depth and names == {"a"}):  # a list of links is a table of contents
        return
    if not depth and names <= {"b", "strong"} and could_head(text):
        yield Block(Kind.HEADING, text, MINOR)
    elif not depth and (typed := BULLET.match(text)) and not text[0].isdecimal():
        yield Block(Kind.ITEM, text[typed.end() :], 1)
    else:
        yield Block(Kind.ITEM if depth else Kind.PARAGRAPH, text, depth)


def _table(table: Tag) -> Iterator[Block]:
    rows: list[list[str]] = []
    above: dict[tuple[int, int], str] = {}  # cells that span later rows
    for number, line in enumerate(table("tr")):
        cells: list[str] = []
        for cell in [*line(["th", "td"]), None]:
            while (number, len(cells)) in above:
                cells.append(above[number, len(cells)])
            if cell:
                text = " ".join(block.text for block in _blocks(cell, 0))
                above |= {(number + n, len(cells)): text for n in range(1, _span(cell, "rowspan"))}
                cells += [text] * _span(cell, "colspan")
        rows.append(cells)
    if len(rows) == 1:  # a table with one row is only a box around some text
        yield from (Block(Kind.PARAGRAPH, text) for text in dict.fromkeys(rows[0]))
    yield from (row(rows[0], cells) for cells in rows[1:])


def _span(cell: Tag, name: str) -> int:
    given = str(cell.get(name))
    return min(int(given), 100) if given.isdecimal() else 1
