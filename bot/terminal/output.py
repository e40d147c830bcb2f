"""Writes to the terminal, and reads answers to prompts.

Control characters are replaced, so that no text can move the cursor, change colours or reorder a
line.
"""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping
from typing import TextIO

from bot.conversation.events import Move
from bot.screens.screen import Button, Choice, Part, Screen, Style, Text

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def write(text: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    lines = _CONTROL.sub("\ufffd", text.replace("\r\n", "\n")).split("\n")
    if stream.isatty():
        width = min(shutil.get_terminal_size().columns, 100)
        lines = [textwrap.fill(line, width, break_on_hyphens=False) for line in lines]
    print("\n".join(lines), file=stream, flush=True)


def note(text: str) -> None:
    """Write a message to standard error."""
    write(text, sys.stderr)


def write_json(row: Mapping[str, object]) -> None:
    print(json.dumps(row), flush=True)


def prompt(question: str) -> str:
    """Ask a question on standard error, and return the line that is typed.

    Raises `EOFError` if the input ends.
    """
    print(question, end=" ", file=sys.stderr, flush=True)
    return input().strip()


def confirmed(question: str) -> bool:
    """Ask a yes-or-no question, and return whether the answer is yes.

    Without a terminal, the answer is no.
    """
    try:
        return sys.stdin.isatty() and prompt(f"{question} [y/N]").lower() in ("y", "yes")
    except EOFError:
        return False


def render(screen: Screen, reader: str) -> str:
    """Return a screen as plain text, with any caution both before and after it."""
    caution = [Text(screen.caution)] if screen.caution else []
    return render_parts([*caution, *screen.parts, *caution], reader).rstrip("\n")


def render_parts(parts: Iterable[Part], reader: str) -> str:
    return "".join(_render_part(part, reader) for part in parts)


def _render_part(part: Part, reader: str) -> str:
    match part:
        case Text(text, Style.HEADING):
            return f"## {text.read_by(reader)}\n"
        case Text(text, button=Button(action=Move.PICK) as pick):
            return f"{int(pick.target.principle) + 1}. {text.read_by(reader)}\n"
        case Text(text):
            return f"{text.read_by(reader)}\n\n"
        case Choice():
            box = f"[{'x' if part.ticked else ' '}] {part.position + 1}."
            return f"{box} {part.text.read_by(reader)}\n       {part.note.read_by(reader)}\n"
    raise TypeError("Only Slack shows forms and people.")
