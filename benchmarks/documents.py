"""Markdown saved again as DOCX or PDF, by libraries that take no part in reading them."""

from pathlib import Path

import docx
from bs4 import BeautifulSoup
from fpdf import FPDF
from markdown_it import MarkdownIt
from matplotlib import get_data_path

from index.policy.readers.markup import CRAMPED_HEADING

FONTS = Path(get_data_path(), "fonts/ttf")


def _html(markdown: str) -> BeautifulSoup:
    markdown = CRAMPED_HEADING.sub(r"\g<0> ", markdown)
    return BeautifulSoup(MarkdownIt("commonmark").enable("table").render(markdown), "html.parser")


def save_docx(markdown: str, path: Path) -> None:
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Staff handbook"
    for tag in _html(markdown)(["h1", "h2", "h3", "h4", "h5", "p", "li", "table"]):
        own = (part for part in tag.children if getattr(part, "name", "") not in ("ul", "ol"))
        text = " ".join("".join(part.get_text() for part in own).split())
        if tag.name == "table":
            rows = [[cell.get_text() for cell in row(["th", "td"])] for row in tag("tr")]
            table = document.add_table(len(rows), len(rows[0]))
            for row, texts in zip(table.rows, rows, strict=True):
                for cell, content in zip(row.cells, texts, strict=True):
                    cell.text = content
        elif tag.name == "li":
            document.add_paragraph(
                text, "List Bullet 2" if tag.find_parent("li") else "List Bullet"
            )
        elif tag.name != "p":
            document.add_heading(text, int(tag.name[1]))
        elif not tag.find_parent("li"):
            document.add_paragraph(text)
    document.save(str(path))


class _Handbook(FPDF):
    def header(self) -> None:
        with self.local_context(font_size=8):
            self.text(20, 12, "Staff handbook. Internal use only.")
            self.text(100, 287, f"Page {self.page_no()}")


def save_pdf(markdown: str, path: Path, password: str = "") -> int:
    """With a running header and page numbers. Returns how many pages it has."""
    pdf = _Handbook()
    pdf.set_margins(20, 25)
    for style, name in {"": "", "B": "-Bold", "I": "-Oblique", "BI": "-BoldOblique"}.items():
        pdf.add_font("sans", style, FONTS / f"DejaVuSans{name}.ttf")
    pdf.set_font("sans", size=12)
    pdf.add_page()
    page = _html(markdown)
    for tag in [*page(["a", "code", "pre", "img"]), *page.select("li > p")]:
        tag.unwrap()
    pdf.write_html(str(page).replace("<table>", '<table border="1">'), ul_bullet_char="•")
    if password:
        pdf.set_encryption(password, password)
    pdf.output(str(path))
    return pdf.page_no()
