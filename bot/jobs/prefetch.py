"""Writes the answer for the preselected principles while the asker reads the card.

The answer is shown only if the asker approves those principles.
"""

import logging
import threading
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field

from bot.conversation.case import Hold, Paragraph

log = logging.getLogger(__name__)

Paragraphs = Generator[Paragraph | Hold, None, None]


@dataclass
class _Draft:
    key: object
    rest: Paragraphs
    written: list[Paragraph | Hold] = field(default_factory=list)
    wanted: bool = True  # false once other work needs the model
    writing: threading.Lock = field(default_factory=threading.Lock)

    def write(self) -> None:
        with self.writing:
            try:
                while self.wanted and (paragraph := next(self.rest, None)):
                    self.written.append(paragraph)
            except Exception:
                log.exception("Writing ahead failed. The answer will be written when approved.")
                self.key = None

    def whole(self) -> Paragraphs:
        """Yield the paragraphs already written, then the rest."""
        with closing(self.rest):
            yield from self.written
            yield from self.rest


class AnswerPrefetch:
    """Writes one answer at a time in a background thread, for the latest card."""

    def __init__(self) -> None:
        self._draft: _Draft | None = None

    def start(self, key: object, paragraphs: Paragraphs) -> None:
        self._draft = _Draft(key, paragraphs)
        threading.Thread(target=self._draft.write, name="ahead", daemon=True).start()

    def pause(self) -> None:
        """Stop writing, and wait only for the current paragraph to finish."""
        if draft := self._draft:
            draft.wanted = False
            with draft.writing:
                pass

    def take(self, key: object) -> Paragraphs | None:
        """Return the prefetched answer, or None if there is none for this key.

        The generator yields the paragraphs already written, and then writes the rest.
        """
        self.pause()
        if (draft := self._draft) is None or draft.key != key:
            return None
        self._draft = None
        return draft.whole()

    def drop(self) -> None:
        self.pause()
        self._draft = None
