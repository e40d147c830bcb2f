"""Chooses the reader for a file, and tells the admin why if the file cannot be read."""

import io
import zipfile
from dataclasses import dataclass
from pathlib import Path

from pdfminer.pdfdocument import PDFEncryptionError

from index.policy.blocks import Block
from index.policy.clauses import Clause, clauses_of
from index.policy.readers import lines, lists, markup, pdf
from index.records import RecordError, read_lines
from inference.errors import QuandaryError

MAX_BYTES = 64 * 2**20
MAX_UNPACKED = 8 * MAX_BYTES
MAX_CLAUSES = 20_000
SUFFIXES = (".md", ".markdown", ".txt", ".docx", ".pdf", ".html", ".htm", ".csv", ".tsv", ".xlsx")
_OFFICE_VAULT = b"\xd0\xcf\x11\xe0"  # the first bytes of an encrypted or pre-2007 Office file


@dataclass(frozen=True)
class Reading:
    clauses: list[Clause]
    unread: str = ""  # a description of any part that could not be read


def read_document(path: Path) -> Reading:
    """Return a file's clauses, or raise `RecordError` with advice on how to fix the file."""
    if not path.is_file():
        raise RecordError(path, None, "there is no such file or folder. Check the path.")
    if path.suffix.lower() not in SUFFIXES:
        raise RecordError(
            path, None, f"this kind cannot be read. Save it as {', '.join(SUFFIXES)}."
        )
    if (size := path.stat().st_size) > MAX_BYTES:
        raise RecordError(path, None, f"it is over {MAX_BYTES // 2**20} MiB. Split it.")
    try:
        blocks, unread = _read(path) if size else ([], "")
    except QuandaryError:
        raise
    except OSError as error:
        raise RecordError(path, None, f"cannot be read ({error.strerror}). Check it.") from None
    except Exception as error:  # noqa: BLE001 - each library has errors of its own for a bad file
        locked = any(isinstance(cause, PDFEncryptionError) for cause in (error, *error.args))
        problem = "it is encrypted. Save it with no password."
        if not locked:
            problem = f"it is damaged, or is no {path.suffix} file. Save it again."
        raise RecordError(path, None, problem) from None
    if not (clauses := list(clauses_of(blocks))):
        scanned = unread and path.suffix.lower() == ".pdf"
        problem = (
            "it is scanned, and has no text. Run OCR on it." if scanned else "it is empty of rules."
        )
        raise RecordError(path, None, problem)
    if len(clauses) > MAX_CLAUSES:
        raise RecordError(path, None, f"it has over {MAX_CLAUSES:,} clauses. Split it.")
    return Reading(clauses, unread)


def _read(path: Path) -> tuple[list[Block], str]:
    match path.suffix.lower():
        case ".pdf":
            blocks, pages = pdf.read_pdf(path.read_bytes())
            return blocks, _naming("Scanned pages, with no text to read", pages)
        case ".xlsx":
            blocks, sheets = lists.read_xlsx(path, _office_file(path))
            return blocks, _naming('Sheets with no column headed "text"', sheets)
        case ".docx":
            found = markup.read_docx(_office_file(path))
        case ".html" | ".htm":
            found = markup.read_html(path.read_bytes())
        case ".csv" | ".tsv":
            found = lists.read_csv(path)
        case suffix:
            text = "".join(line for _, line in read_lines(path))
            found = lines.read_text(text) if suffix == ".txt" else markup.read_markdown(text)
    return list(found), ""


def _office_file(path: Path) -> bytes:
    content = path.read_bytes()
    if content.startswith(_OFFICE_VAULT):
        problem = (
            f"it is encrypted, or in an old format. Save it as {path.suffix}, with no password."
        )
        raise RecordError(path, None, problem)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise RecordError(
                path, None, f"it unpacks to over {MAX_UNPACKED // 2**20} MiB. Split it."
            )
    return content


def _naming(what: str, parts: list[int] | list[str]) -> str:
    return f"{what}: {', '.join(map(str, parts))}" if parts else ""
