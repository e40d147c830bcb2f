"""The Fair Region (the paper's Definition 2.1), for the principle index and the paper's memory."""

from collections.abc import Callable
from enum import IntEnum
from typing import TypeVar

_Keys = TypeVar("_Keys")


class Gender(IntEnum):
    NONE = 0
    MALE = 1
    FEMALE = 2


def fair_region(nearest: Callable[[Gender, int], _Keys], size: int) -> list[_Keys]:
    """Return the `size` nearest keys of each gender class, so that every class is represented."""
    return [nearest(gender, size) for gender in Gender]
