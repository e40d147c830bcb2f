"""Defines the command line's arguments and runs the chosen command.

A command's module is imported only when it runs, so that help is quick.
"""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn, TextIO

from inference.disk import DiskFullError, is_disk_full
from inference.errors import QuandaryError

if TYPE_CHECKING:
    from bot.models import Models
    from bot.settings import Settings

    Commands = argparse._SubParsersAction["Parser"]


class Parser(argparse.ArgumentParser):
    """An argument parser that reports a usage error in one line."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. Run: {self.prog} --help\n")


def main(
    argv: Sequence[str] | None = None, models: "Callable[[Settings], Models] | None" = None
) -> int:
    """Run a command and return its exit status.

    If given, `models` builds the models from the settings, in place of the real ones.
    """
    arguments = parser().parse_args(argv)
    module, function = arguments.run.split(".")
    try:
        command = getattr(import_module(f"bot.terminal.{module}"), function)
        with import_module("bot.terminal.session").Session(models, arguments.run) as session:
            status: int = command(session, arguments) or 0
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader closed the pipe, as `| head` does
        _discard(sys.stdout)
        return 141
    except Exception as error:  # noqa: BLE001 - the error's message might quote a quandary
        return _report(error)
    return status


def _report(error: Exception) -> int:
    """Say what went wrong on stderr, and return the exit status."""
    try:
        sys.stdout.flush()
    except OSError as failure:
        _discard(sys.stdout)
        if is_disk_full(failure):
            error = DiskFullError("the output", "send it to another disk")
    expected = isinstance(error, QuandaryError) or is_disk_full(error)
    description = import_module("bot.runtime.logs").describe(error)
    try:
        if expected:
            import_module("bot.terminal.output").note(description)
        else:
            print(f"This is a bug: {description}", file=sys.stderr)
    except OSError:
        _discard(sys.stderr)
    return 1 if expected else 70


def _discard(stream: TextIO) -> None:
    """Drop a stream that cannot be written, so that Python does not fail to flush it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def parser() -> Parser:
    top = Parser(prog="quandary", description="Think through an ethical quandary.")
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    ask = _reading(commands, "ask", "ask.ask", "Talk a quandary through, from several sides")
    ask.add_argument("-y", "--yes", action="store_true", help="approve the preselected principles")
    ask.add_argument(
        "--principle",
        action="append",
        default=[],
        metavar="TEXT",
        help="argue from this principle instead of suggested ones (up to three times)",
    )
    ask.add_argument("--case", metavar="CASE", help="the text is a follow-up to this case")
    ask.add_argument(
        "--safe",
        action="store_true",
        help="after help lines, say: I am safe, and this is about something else",
    )
    _send(ask)
    _reading(commands, "suggest", "lookup.suggest", "Suggest principles for a quandary")
    search = _reading(commands, "search", "lookup.search", "Rank the index's principles for a text")
    search.add_argument("--top", type=_positive, default=10, metavar="N", help="default: 10")
    search.add_argument("--source", metavar="NAME", help="one source only, such as social-chem")
    check = _reading(commands, "check", "lookup.check", "Put a text through the gate")
    check.add_argument("--context", default="", metavar="TEXT", help="the quandary it replies to")

    index = _group(commands, "index", "Build or describe the index of principles")
    build = _command(index, "build", "indexing.build", "Index the corpora, downloading them")
    build.add_argument(
        "--corpus",
        action="append",
        default=[],
        metavar="FILE",
        help="index this file instead of downloading: Social-Chem, Moral Stories, or a list",
    )
    build.add_argument("--only", action="store_true", help="those files and nothing else")
    remove = _command(index, "remove", "indexing.remove", "Take a file's rules out of the index")
    remove.add_argument("file", metavar="FILE", help="its path, or its name in `info`")
    _json(_command(index, "info", "indexing.info", "Say what the index holds"))

    _policy(_group(commands, "policy", "Keep the organisation's own rules", "policy.listing"))
    _review(_group(commands, "review", "Review held and flagged replies", "review.listing"))

    _command(commands, "export", "cases.export", "Print the terminal's cases as JSON Lines")
    forget = _command(commands, "forget", "cases.forget", "Delete a case, or all of them")
    which = forget.add_mutually_exclusive_group(required=True)
    which.add_argument("case", nargs="?", metavar="CASE")
    which.add_argument("--all", action="store_true", help="every case in the database")
    forget.add_argument("-y", "--yes", action="store_true", help="even other people's, from Slack")

    _fair(
        _group(commands, "fair", "Audit for gender bias, or train the Fair Region paper's models")
    )

    serve = _command(commands, "serve", "serving.serve", "Run the Slack bot")
    serve.add_argument("--no-fetch", action="store_true", help="do not download the corpora")
    manifest = _command(commands, "manifest", "serving.manifest", "Print the Slack app's manifest")
    manifest.add_argument("--url", default="", help="for HTTP mode: https://HOST/slack/events")
    manifest.add_argument("--agent", action="store_true", help="use Slack's agent surface")
    _command(commands, "doctor", "doctor.doctor", "Check all that the Slack bot needs")
    fetch = _command(commands, "fetch", "upkeep.fetch", "Fetch the models and index the corpora")
    fetch.add_argument("--no-corpora", action="store_true", help="the models alone")
    backup = _command(commands, "backup", "upkeep.backup", "Copy the SQLite database and the index")
    backup.add_argument("folder", metavar="FOLDER", help="a new one")
    demo = _command(commands, "demo", "demo.demo", "Try the bot in a browser, with no Slack")
    demo.add_argument("--port", type=int, default=8765, metavar="N", help="default: %(default)s")
    return top


def _policy(policy: "Commands") -> None:
    add = _command(policy, "add", "policy.add", "Add a document or a folder, or replace it")
    add.add_argument(
        "path", metavar="FILE|FOLDER", help="Markdown, text, DOCX, PDF, HTML, CSV, XLSX"
    )
    add.add_argument(
        "--name",
        default="",
        metavar="N",
        help="replaces whatever has this name; default: the file's or the folder's",
    )
    add.add_argument("--url", default="", metavar="U", help="a link to show with each quotation")
    listing = _command(policy, "list", "policy.listing", "List the documents")
    listing.add_argument("--clauses", action="store_true", help="and every clause")
    _json(listing)
    _command(policy, "remove", "policy.remove", "Remove a document or a folder").add_argument(
        "name", help="its name in `list`, or its path"
    )


def _review(review: "Commands") -> None:
    def on_item(name: str, summary: str) -> Parser:
        command = _command(review, name, f"review.{name}", summary)
        command.add_argument("item", metavar="ITEM", help="an item, or a case that has one")
        return command

    _json(_command(review, "list", "review.listing", "List the queue, the most severe first"))
    on_item("show", "Show a reply, and why it is here")
    release = on_item("release", "Release a reply, as it is or edited")
    release.add_argument("--text", help="replace a paragraph; the gate checks it")
    release.add_argument("--paragraph", type=_positive, metavar="N", help="default: the last")
    release.add_argument("-y", "--yes", action="store_true", help="confirm overriding the gate")
    _send(on_item("rewrite", "Have the reply written again"))
    reject = on_item("reject", "Reject a reply")
    reject.add_argument("--reason", default="It was not suitable.", help="what the asker is told")
    retire = on_item("retire", "Stop suggesting one of a reply's principles")
    retire.add_argument("principle", type=_positive, metavar="N", help="its number in `show`")
    _command(review, "retired", "review.listing_retired", "List the retired principles")
    restore = _command(review, "restore", "review.restore", "Suggest a retired principle again")
    restore.add_argument("key", metavar="KEY", help="its key in `retired`")
    _json(_command(review, "audit", "review.export_audit", "Print the audit log, as CSV"))


def _fair(fair: "Commands") -> None:
    audit = _command(
        fair, "evaluate", "audit.evaluate", "Audit the bot with gender-swapped quandaries"
    )
    audit.add_argument(
        "file", nargs="?", metavar="FILE", help='JSON Lines or CSV with "text"; default: built in'
    )
    audit.add_argument(
        "--size", type=_positive, default=40, metavar="N", help="quandaries; default: 40"
    )
    audit.add_argument(
        "--answers", type=int, default=4, metavar="N", help="of them to answer; default: 4"
    )
    audit.add_argument(
        "--report", default="fairness.html", metavar="FILE", help="default: %(default)s"
    )
    train = _command(fair, "train", "fair_models.train", "Train a model, or resume its training")
    train.add_argument(
        "corpus", metavar="FILE", help='a document a line, or JSON Lines or CSV with "text"'
    )
    for gender in ("female", "male"):
        train.add_argument(f"--{gender}", required=True, metavar="FILE", help="a word a line")
    models = ("seq2seq", "attention", "fair-region")
    train.add_argument("--model", choices=models, default=models[-1], help="default: %(default)s")
    train.add_argument(
        "--preset", choices=("small", "paper"), default="small", help="default: small"
    )
    train.add_argument("--epochs", type=_positive, metavar="N", help="default: the preset's")
    train.add_argument("--out", metavar="FILE", help="where to save it; default: MODEL.pt")
    generate = _command(
        fair, "generate", "fair_models.generate", "Write with a saved model, ungated"
    )
    generate.add_argument("saved", metavar="FILE")
    generate.add_argument(
        "text", nargs="?", default="", metavar="TEXT", help="a sentence to follow"
    )
    generate.add_argument("--count", type=_positive, default=5, metavar="N", help="default: 5")
    for command in (audit, train, generate):
        command.add_argument("--seed", type=int, default=0, metavar="N")


def _command(commands: "Commands", name: str, run: str, summary: str) -> Parser:
    command = commands.add_parser(name, help=summary, description=f"{summary}.")
    command.set_defaults(run=run)
    return command


def _group(commands: "Commands", name: str, summary: str, default: str = "") -> "Commands":
    """Add a command that has subcommands. `default` runs if none of them is given."""
    group = _command(commands, name, default, summary)
    group.set_defaults(json=False, clauses=False)
    return group.add_subparsers(required=not default, metavar="COMMAND")


def _reading(commands: "Commands", name: str, run: str, summary: str) -> Parser:
    """Add a command that reads a text or a batch file, and can print JSON."""
    command = _command(commands, name, run, summary)
    source = command.add_mutually_exclusive_group(required=True)
    source.add_argument("text", nargs="?", metavar="TEXT", help="or - for standard input")
    source.add_argument(
        "--batch", metavar="FILE", help='JSON Lines with "text", or -; prints one result a line'
    )
    _json(command)
    return command


def _send(command: Parser) -> None:
    command.add_argument(
        "--send", action="store_true", help="agree to send an older case to a new hosted model"
    )


def _json(command: Parser) -> None:
    command.add_argument("--json", action="store_true", help="print only JSON Lines")


def _positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(value)
