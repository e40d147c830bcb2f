"""The weights that tell which option a principle favours. See `docs/answers.md`."""

from pathlib import Path

SIDES = Path(__file__).with_name("sides.safetensors")
SIDES_LABELS = ("first", "second", "neither")


def choice(first: str, second: str) -> str:
    """Two options, as the classifier reads them beside a principle."""
    return f"You should choose {first}, rather than {second}."
