"""However a handbook was saved, it gives the same clauses."""

import io
import textwrap

import docx
import openpyxl
import pytest
from fpdf import FPDF
from markdown_it import MarkdownIt
from PIL import Image

from benchmarks.documents import save_docx, save_pdf
from index.policy.readers.files import MAX_BYTES, read_document
from inference.errors import QuandaryError

GIFTS = (
    "Declare any gift that's worth more than a lunch to your manager within a week, whoever sent "
    'it and whatever the occasion, even if they call it "a token".'
)
PROSE = f"""# Conduct

## Gifts

{GIFTS}

## Not OK

Be careful with suppliers. These will get you dismissed:

- Accepting cash from a supplier
- Sharing a rival's bid
"""
TABLE = """
## Travel

| Journey | Not allowed |
|---|---|
| Under five hours | Business class |
| Overnight | A suite |
"""
LEAD_IN = "Not OK … These will get you dismissed: … "
CLAUSES = [
    ("Conduct > Gifts", GIFTS),
    ("Conduct > Not OK", "Be careful with suppliers."),
    ("Conduct > Not OK", f"{LEAD_IN}Accepting cash from a supplier"),
    ("Conduct > Not OK", f"{LEAD_IN}Sharing a rival's bid"),
    ("Conduct > Travel", "Journey: Under five hours … Not allowed: Business class"),
    ("Conduct > Travel", "Journey: Overnight … Not allowed: A suite"),
]


def clauses(path, content=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(clause.topic, clause.text) for clause in read_document(path).clauses]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("'", "\u2019").replace('"a token"', "“a token”"),
        lambda text: text.replace("## G", "## 1. G").replace("## N", "## 2.1 N"),
        lambda text: text.replace("## ", "##"),
        lambda text: text.replace("## Gifts", "**Gifts**").replace("## Not OK", "2. Not OK\n"),
        lambda text: f"---\ntitle: Conduct\n---\n{text}<!-- Ask legal about this one. -->\n",
        lambda text: text.replace("a week", "~~a month~~ a\xa0week").replace("gift ", "gi\xadft "),
    ],
)
def test_markdown(tmp_path, change):
    assert clauses(tmp_path / "CODE.MD", change(PROSE + TABLE)) == CLAUSES


@pytest.mark.parametrize(("name", "save"), [("code.DOCX", save_docx), ("code.pdf", save_pdf)])
def test_docx_and_pdf(tmp_path, name, save):
    save(PROSE + TABLE, tmp_path / name)
    assert clauses(tmp_path / name) == CLAUSES


def test_a_web_page_without_its_furniture(tmp_path):
    body = MarkdownIt("commonmark").enable("table").render(PROSE + TABLE).replace("'", "\u2019")
    page = f'<meta charset="windows-1252"><nav>Home and other pages</nav>{body}'
    page += "<script>go(a, b, c)</script>"
    assert clauses(tmp_path / "code.htm", page.encode("cp1252")) == CLAUSES


@pytest.mark.parametrize("width", [72, 9999])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_text_wrapped_or_not(tmp_path, width, gap):
    lines = ["CONDUCT", "1. Gifts", textwrap.fill(GIFTS, width), "2. Not OK"]
    lines += [line.replace("- ", "• ") for line in PROSE.splitlines()[8:] if line]
    found = clauses(tmp_path / "code.txt", gap.join(lines))
    assert [(topic.title(), text) for topic, text in found] == [
        (t.title(), x) for t, x in CLAUSES[:4]
    ]


def test_a_word_document_with_typed_bullets_and_no_styles(tmp_path):
    document = docx.Document()
    document.add_heading("Conduct", 0)
    for line in filter(None, PROSE.splitlines()[2:]):
        document.add_paragraph(line.removeprefix("## ").replace("- ", "•\t"))
    document.save(tmp_path / "code.docx")
    assert clauses(tmp_path / "code.docx") == CLAUSES[:4]


@pytest.mark.parametrize(("name", "form"), [("a.txt", "{}\n"), ("a.md", "**{}**\n\n")])
def test_short_rules_with_no_full_stops_are_not_taken_for_headings(tmp_path, name, form):
    rules = ["Never accept any cash", "Lock your desk before you go home", "Badges stay on site"]
    found = clauses(tmp_path / name, "".join(map(form.format, rules)))
    assert [text for _, text in found] == rules


def test_a_nested_item_keeps_its_parent(tmp_path):
    found = clauses(
        tmp_path / "a.md", "# Data\n\n- Never share:\n  - Passwords\n- Lock your screen\n"
    )
    assert [text for _, text in found] == [
        "Data … Never share: … Passwords",
        "Data … Lock your screen",
    ]


def test_a_pdf_loses_its_headers_and_hyphens_and_keeps_its_pages(tmp_path):
    pdf = FPDF()
    pdf.set_font("helvetica", size=11)
    pages = [
        ["Staff must protect all the confi-", "dential papers that they hold, and"],
        [
            "tell no third-party reseller about any third-",
            "party order.",
            "",
            "Lock your desk at night.",
        ],
    ]
    for number, lines in enumerate(pages, 1):
        pdf.add_page()
        pdf.text(20, 12, "Acme Ltd, staff handbook")
        pdf.text(100, 287, f"{number} of 2")
        for row, line in enumerate(lines):
            pdf.text(20, 60 + 5 * row, line)
    pdf.output(tmp_path / "a.pdf")
    assert [(c.page, c.text) for c in read_document(tmp_path / "a.pdf").clauses] == [
        (
            1,
            (
                "Staff must protect all the confidential papers that they hold, and tell no "
                "third-party reseller about any third-party order."
            ),
        ),
        (2, "Lock your desk at night."),
    ]


ROWS = [
    ["Our rules"],
    [],
    ["ID", "Topic", "Rule", "Allowed"],
    [1, "Gifts", "Cash, from anyone", "No"],
]


def test_a_list_keeps_the_columns_that_can_reverse_a_rule(tmp_path):
    expected = [("Gifts", "Cash, from anyone … Allowed: No")]
    table = "\ufeff" + "\r\n".join(";".join(map(str, row)) for row in ROWS)
    assert clauses(tmp_path / "rules.CSV", table) == expected
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(tmp_path / "rules.xlsx")
    assert clauses(tmp_path / "rules.xlsx") == expected


def scanned(path, typed_pages=0):
    pdf, picture = FPDF(), io.BytesIO()
    pdf.set_font("helvetica")
    Image.new("L", (8, 8)).save(picture, "PNG")
    pdf.add_page()
    pdf.image(picture, w=150)
    for _ in range(typed_pages):
        pdf.add_page()
        pdf.text(20, 60, "Lock your desk at night.")
    pdf.output(path)


def oversized(path):
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", scanned, "scanned"),
        ("a.pdf", lambda path: save_pdf(PROSE, path, "secret"), "encrypted"),
        ("a.docx", lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" * 9), "encrypted"),
        ("a.pdf", lambda path: path.write_text(PROSE), "damaged"),
        ("a.xlsx", lambda path: path.write_text(PROSE), "damaged"),
        ("a.docx", lambda path: path.touch(), "empty"),
        ("a.md", lambda path: path.write_text("# Title\n"), "empty"),
        ("a.txt", lambda path: path.write_text(PROSE, "utf-16"), "not UTF-8"),
        ("a.csv", lambda path: path.write_text("a,b\n1,2\n"), "no header"),
        ("a.pdf", oversized, "over 64 MiB"),
        ("a.doc", lambda path: path.touch(), "Save it as"),
        ("a.md", lambda path: None, "no such file"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(QuandaryError, match=cause):
        read_document(tmp_path / name)


def test_scanned_pages_among_others_are_named(tmp_path):
    scanned(tmp_path / "a.pdf", typed_pages=1)
    assert read_document(tmp_path / "a.pdf").unread.endswith("to read: 1")
