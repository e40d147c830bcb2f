"""The `quandary index` commands."""

from argparse import Namespace
from pathlib import Path

from bot.terminal.output import note, write, write_json
from bot.terminal.session import Session
from index.summary import Summary
from inference.errors import QuandaryError


def build(session: Session, arguments: Namespace) -> None:
    if arguments.only and not arguments.corpus:
        raise QuandaryError("--only needs at least one --corpus FILE.")
    corpora = [Path(name) for name in arguments.corpus]
    with session.shared_index.changing():
        summary = session.models.build_index(corpora, only=arguments.only)
    _describe(summary)
    for line in summary.notes:
        note(line)


def remove(session: Session, arguments: Namespace) -> None:
    with session.shared_index.changing():
        summary = session.models.remove_from_index(arguments.file)
    _describe(summary)


def info(session: Session, arguments: Namespace) -> None:
    session.shared_index.pull()
    summary = session.models.index_summary()
    if arguments.json:
        row = {"encoder": summary.encoder, "counts": summary.counts, "missing": summary.missing}
        files = [
            {"name": file.name, "path": str(file.location or ""), "rules": file.count}
            for file in summary.files
        ]
        write_json({**row, "files": files})
    else:
        _describe(summary)
    mention_missing(summary)


def mention_missing(summary: Summary) -> None:
    """Print which corpora the index lacks, unless it was built with --only."""
    if summary.missing and not summary.only:
        note(f"Not in the index yet: {', '.join(summary.missing)}. Run: quandary index build")


def _describe(summary: Summary) -> None:
    write(f"Encoder: {summary.encoder}")
    for source, count in summary.counts.items():
        write(f"{count:>9,}  {source}")
    if summary.files:
        write("From these files:")
    for file in summary.files:
        write(f"{file.count:>9,}  {file.location or f'{file.name} (no recorded path)'}")
