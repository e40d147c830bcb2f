"""The weights that weigh options and find a principle's side. See `docs/answers.md`."""

from pathlib import Path

SIDES = Path(__file__).with_name("sides.safetensors")
SIDES_LABELS = ("first", "second", "neither")
WEIGHING = Path(__file__).with_name("weighing.safetensors")
WEIGHING_LABELS = ("decent", "wrong", "follows", "unfounded")


def choice(first: str, second: str) -> str:
    """Two options, as the classifier reads them beside a principle."""
    return f"You should choose {first}, rather than {second}."


def recommendation(option: str) -> str:
    return f"You should choose {option}."


def consequence(option: str, effect: str) -> str:
    return f"{option[:1].upper()}{option[1:]} could {effect}"
