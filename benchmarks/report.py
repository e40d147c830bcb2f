"""What every benchmark shares: its arguments, its sample, and how it prints a figure."""

import argparse
import math
import random
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

_T = TypeVar("_T")


def parser(description: str | None, size: int, unit: str = "rows") -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("data", type=Path, help="the folder that holds eval/ and corpora/")
    options.add_argument("--size", type=int, default=size, help=f"{unit} (default: {size})")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--part", choices=["test", "tune", "dev"], default="test")
    return options


def sample(rows: Sequence[_T], size: int, seed: int) -> list[_T]:
    """A larger sample starts with the smaller one."""
    return random.Random(seed).sample(rows, len(rows))[:size]


def share(outcomes: Iterable[object]) -> str:
    """The share that is true, with Wilson's 95% interval."""
    flags = [bool(outcome) for outcome in outcomes]
    count, size, z2 = sum(flags), len(flags), 1.96**2
    if not size:
        return "no rows"
    middle = (count + z2 / 2) / (size + z2)
    half = math.sqrt(z2 * (count * (size - count) / size + z2 / 4)) / (size + z2)
    return f"{count / size:.1%} ({count}/{size}; {abs(middle - half):.0%} to {middle + half:.0%})"


def mean(values: Sequence[float], digits: int = 3) -> str:
    """The mean and its standard error."""
    error = statistics.stdev(values) / math.sqrt(len(values))
    return f"{statistics.fmean(values):.{digits}f} ± {error:.{digits}f}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
