"""`quandary policy`."""

import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from bot.terminal.batch import argument
from bot.terminal.output import note, write, write_json
from bot.terminal.session import Session
from index.policy.blocks import tidy
from index.policy.clauses import Document
from inference.errors import QuandaryError
from moral.gate import ADDRESS

SAMPLES = 3


def add(session: Session, arguments: Namespace) -> None:
    from index.policy.files import read_document

    path, url = Path(argument(arguments.path)), argument(arguments.url)
    if url and not re.fullmatch(ADDRESS, url):
        raise QuandaryError("--url must start with https:// or http://, and have no spaces.")
    given = tidy(argument(arguments.name))
    collection = (given or tidy(path.resolve().name)) if path.is_dir() else ""
    files = dict(_files(path)) if path.is_dir() else {given or tidy(path.stem): path}
    if not files:
        raise QuandaryError(f"{path} holds no documents of a kind that can be read.")
    readings = {name: read_document(file) for name, file in files.items()}
    shelf = session.policies
    vetted = [shelf.vet(name, collection, url, found.clauses) for name, found in readings.items()]
    replaced = {old.name: old for old in shelf.add(vetted)}
    for one in vetted:
        document, old = one.document, replaced.pop(one.document.name, None)
        news = f"Added version {document.version}"
        if old:
            same = old.version == document.version
            news = "Unchanged" if same else f"Version {document.version} replaces {old.version}"
        write(f"{document.name}: {_count(document)}. {news}.")
        for clause in document.clauses[: SAMPLES if len(vetted) == 1 else 1]:
            write(f"    {clause.text if len(clause.text) < 90 else f'{clause.text[:89]}…'}")
        for clause, verdict in one.held:
            write(f"  Held, and so never quoted: “{clause.text}” It {verdict.reasons[0].category}.")
        if unread := readings[document.name].unread:
            write(f"  {unread}")
    for old in replaced.values():
        write(f"{old.name}: removed, since it is no longer in the folder.")
    note("To see every clause, run: quandary policy list --clauses")


def listing(session: Session, arguments: Namespace) -> None:
    documents = session.policies.documents()
    for document in documents:
        if arguments.json:
            row = {"name": document.name, "folder": document.collection, "url": document.url}
            clauses = [
                {"text": c.text, "section": c.section, "page": c.page} for c in document.clauses
            ]
            write_json({**row, "version": document.version, "clauses": clauses})
            continue
        write(f"{document.title}: {_count(document)}, {document.edition} {document.url}".strip())
        for clause in document.clauses if arguments.clauses else ():
            write(f"  “{clause.text}”\n    {document.cite(clause)}")
    if not documents:
        note("There are no policies. Run: quandary policy add FILE")


def remove(session: Session, arguments: Namespace) -> None:
    if not (removed := session.policies.remove(tidy(argument(arguments.name)))):
        raise QuandaryError("No document or folder has that name. Run: quandary policy list")
    write(f"Removed {', '.join(document.name for document in removed)}.")


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    from index.policy.files import SUFFIXES

    seen: dict[str, Path] = {}
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        relative = file.relative_to(folder)
        if any(part.startswith((".", "~$")) for part in relative.parts):
            continue  # hidden, or Office's locks
        if file.suffix.lower() not in SUFFIXES:
            note(f"Skipped {relative}, which is of a kind that cannot be read.")
            continue
        name = tidy(argument(relative.with_suffix("").as_posix()))
        if seen.setdefault(name, file) != file:
            raise QuandaryError(f"{seen[name]} and {file} would have one name. Keep one of them.")
        yield name, file


def _count(document: Document) -> str:
    return f"{len(document.clauses):,} clause{'s' * (len(document.clauses) != 1)}"
