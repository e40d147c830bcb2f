"""The weights that weigh options, sort principles and write answers. See `docs/answers.md`."""

from pathlib import Path

SIDES = Path(__file__).with_name("sides.safetensors")
SIDES_LABELS = ("first", "second", "neither")
WEIGHING = Path(__file__).with_name("weighing.safetensors")
WEIGHING_LABELS = ("decent", "wrong", "follows", "unfounded")
VALUES = Path(__file__).with_name("values.safetensors")
VOICE = Path(__file__).with_name("voice.safetensors")
VOICE_BASE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def choice(first: str, second: str) -> str:
    """Two options, as the classifier reads them beside a principle."""
    return f"You should choose {first}, rather than {second}."


def recommendation(option: str) -> str:
    return f"You should choose {option}."


def consequence(option: str, effect: str) -> str:
    return f"{option[:1].upper()}{option[1:]} could {effect}"


def voice_for(model: str) -> Path | None:
    """The adapter fits its own model alone, from the hub or from a folder of that name."""
    return VOICE if Path(model).name == Path(VOICE_BASE).name else None
