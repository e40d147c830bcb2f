"""The `quandary policy` commands."""

import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from bot.terminal.batch import argument
from bot.terminal.output import note, write, write_json
from bot.terminal.session import Session
from index.policy.blocks import tidy
from index.policy.clauses import Document
from index.policy.replacing import Change
from index.sources import printable
from inference.errors import QuandaryError
from moral.gate.clearance import ADDRESS

SAMPLES = 3


def add(session: Session, arguments: Namespace) -> None:
    from index.policy.readers.files import read_document

    path, url = Path(argument(arguments.path)), argument(arguments.url)
    if url and not re.fullmatch(ADDRESS, url):
        raise QuandaryError("--url must start with https:// or http://, and have no spaces.")
    given = tidy(argument(arguments.name))
    files = dict(_files(path)) if path.is_dir() else {given or tidy(path.stem): path}
    if not files:
        raise QuandaryError(f"{path} holds no documents of a kind that can be read.")
    readings = {name: read_document(file) for name, file in files.items()}
    policies = session.policies
    vetted = [policies.vet(files[name], name, url, one.clauses) for name, one in readings.items()]
    if path.is_dir():
        name = given or tidy(printable(path.resolve().name))
        change = policies.add_folder(path, name, vetted, named=bool(given))
        if (collection := change.added[0][0].collection) != name:
            write(f"This folder is listed as {collection}.")
    else:
        change = policies.add_file(vetted[0], named=bool(given))
    for one, (document, old) in zip(vetted, change.added, strict=True):
        write(f"{document.name}: {_count(document)}. {_news(document, old)}.")
        for clause in document.clauses[: SAMPLES if len(vetted) == 1 else 1]:
            write(f"    {clause.text if len(clause.text) < 90 else f'{clause.text[:89]}…'}")
        for clause, verdict in one.held:
            why = verdict.reasons[0].category.wording
            write(f"  Held, and so never quoted: “{clause.text}” It {why}.")
        if unread := readings[one.document.name].unread:
            write(f"  {unread}")
    for line in [*_removals(change, from_folder=path.is_dir()), *change.notes]:
        write(line)
    note("To see every clause, run: quandary policy list --clauses")


def listing(session: Session, arguments: Namespace) -> None:
    documents = session.policies.documents()
    for document in documents:
        if arguments.json:
            row = {"name": document.name, "folder": document.collection, "url": document.url}
            row["path"] = str(document.file or "")
            clauses = [
                {"text": c.text, "section": c.section, "page": c.page} for c in document.clauses
            ]
            write_json({**row, "version": document.version, "clauses": clauses})
            continue
        write(f"{document.title}: {_count(document)}, {document.edition} {document.url}".strip())
        if document.file:
            write(f"  from {document.file}")
        for clause in document.clauses if arguments.clauses else ():
            write(f"  “{clause.text}”\n    {document.cite(clause)}")
    if not documents:
        note("There are no policies. Run: quandary policy add FILE")


def remove(session: Session, arguments: Namespace) -> None:
    if not (removed := session.policies.remove(argument(arguments.name))):
        raise QuandaryError(
            "No document or folder has that name or path. Run: quandary policy list"
        )
    write(f"Removed {', '.join(document.title for document in removed)}.")


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    from index.policy.readers.files import SUFFIXES

    seen: dict[str, Path] = {}
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        relative = file.relative_to(folder)
        if any(part.startswith((".", "~$")) for part in relative.parts):
            continue  # hidden files, and Microsoft Office's lock files
        if file.suffix.lower() not in SUFFIXES:
            note(f"Skipped {relative}, which is of a kind that cannot be read.")
            continue
        name = tidy(argument(relative.with_suffix("").as_posix()))
        if seen.setdefault(name, file) != file:
            raise QuandaryError(f"{seen[name]} and {file} would have one name. Keep one of them.")
        yield name, file


def _news(document: Document, old: Document | None) -> str:
    if old is None:
        return f"Added version {document.version}"
    if old.version == document.version:
        return "Unchanged"
    elsewhere = f", from {old.file}" if old.file and not old.file.is_at(document.file) else ""
    return f"Version {document.version} replaces {old.version}{elsewhere}"


def _removals(change: Change, *, from_folder: bool) -> Iterator[str]:
    files = [document.file for document, _ in change.added]
    for old in change.dropped:
        if from_folder and not (old.file and any(map(old.file.is_at, files))):
            yield f"{old.name}: removed, since it is no longer in the folder."
        else:
            yield f"{old.title}: removed, since this replaces it too."


def _count(document: Document) -> str:
    return f"{len(document.clauses):,} clause{'s' * (len(document.clauses) != 1)}"
