"""Decides whether a file or folder that is being added is one that was added before."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

_SAMPLES = 10


@dataclass(frozen=True)
class Location:
    """The path that a source was read from.

    It is for operators, and is never shown to an asker.
    """

    given: str  # absolute, with symlinks kept, so that one can be pointed at a newer version
    resolved: str

    @classmethod
    def from_path(cls, path: Path) -> Self:
        return cls(printable(path.absolute()), printable(os.path.realpath(path)))

    def is_at(self, other: "Location | None") -> bool:
        """Return whether both locations refer to the same file or folder, by whatever path."""
        if other is None:
            return False
        if self.resolved == other.resolved or self.given == other.given:
            return True
        try:
            return Path(self.given).samefile(other.resolved)
        except OSError:
            return False

    def is_gone(self) -> bool:
        return not os.path.lexists(self.resolved)

    def __str__(self) -> str:
        return self.resolved


def printable(path: Path | str) -> str:
    """Return the path as text that can be stored, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="backslashreplace")


def is_earlier_version(location: Location | None, old: Sequence[str], new: Sequence[str]) -> bool:
    """Return whether a stored source is an earlier version of a new one, judging by their rules.

    A source with a recorded location counts as moved only if it is no longer there and the new one
    has all of its rules. One without a location counts as edited if at least half of its rules
    remain, allowing for light rewording.
    """
    if location:
        return location.is_gone() and set(old) <= set(new)
    phrases = {phrase for text in new for phrase in _phrases(text)}
    surviving = sum(2 * len(own & phrases) >= len(own) for own in map(_phrases, old))
    return 2 * surviving >= len(old)


def describe_guess(name: str, old: Sequence[str], new: Collection[str]) -> list[str]:
    """Return a warning that lists the rules lost by replacing a source with no recorded path.

    The result is empty if no rule was lost.
    """
    kept = set(new)
    if not (dropped := [text for text in old if text not in kept]):
        return []
    warning = (
        f"The earlier {name} had no recorded path, and its rules are much the same, so it was "
        "replaced. If it was another source, add that one again. It also held:"
    )
    return [
        warning,
        *(f"    {text}" for text in dropped[:_SAMPLES]),
        *([f"    and {len(dropped) - _SAMPLES:,} more"] if len(dropped) > _SAMPLES else []),
    ]


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Return each run of three words, so that a lightly reworded rule keeps most of them."""
    words = ["", *(re.findall(r"\w+", text.casefold()) or [text]), ""]
    return set(zip(words, words[1:], words[2:], strict=False))
