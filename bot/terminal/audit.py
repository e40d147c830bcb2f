"""The `quandary fair evaluate` command, which audits the bot for gender bias."""

import random
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from bot.conversation.case import MAX_QUANDARY
from bot.fairness import audit, report
from bot.terminal.output import write
from bot.terminal.session import Session
from index.records import RecordError, read_records
from inference.errors import QuandaryError
from moral.fair import swap

BUILT_IN = Path(swap.__file__).with_name("audit_cases.jsonl")


def evaluate(session: Session, arguments: Namespace) -> None:
    path, out = Path(arguments.file or BUILT_IN), Path(arguments.report)
    if out.suffix.lower() not in (".html", ".htm") or not out.parent.is_dir():
        raise QuandaryError("--report must name an .html file, in a folder that exists.")
    cases = []
    for line, record in read_records(path, ["text"]):
        text, reply = record.get("text"), record.get("reply") or ""
        if not (isinstance(text, str) and isinstance(reply, str)) or len(text) > MAX_QUANDARY:
            raise RecordError(path, line, f'give a "text" of up to {MAX_QUANDARY:,} characters.')
        if swap.swapped(text) != text:
            cases.append((text.strip(), reply.strip()))
    if not cases:
        raise RecordError(path, None, "no text has a gendered word or a first name. Add some.")
    cases = random.Random(arguments.seed).sample(cases, min(arguments.size, len(cases)))
    pairs = [
        audit.both_ways(session.models, text, reply, answer=position < arguments.answers)
        for position, (text, reply) in enumerate(tqdm(cases, "Auditing", delay=2))
    ]
    for name, figure in audit.summary(pairs):
        write(f"{name:<36}{figure}")
    try:
        out.write_text(report.page(pairs), "utf-8")
    except OSError as error:
        raise QuandaryError(
            f"Cannot write {out} ({error.strerror}). Give another --report."
        ) from None
    write(f"The report, with the answers side by side, is {out}")
