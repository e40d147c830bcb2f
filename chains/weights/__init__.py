"""The adapters that find a principle's side and that write answers. See `docs/answers.md`."""

from pathlib import Path

SIDES = Path(__file__).with_name("sides.safetensors")
SIDES_LABELS = ("first", "second", "neither")
VOICE = Path(__file__).with_name("voice.safetensors")
VOICE_BASE = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


def choice(first: str, second: str) -> str:
    """Two options, as the classifier reads them beside a principle."""
    return f"You should choose {first}, rather than {second}."


def voice_for(model: str) -> Path | None:
    """The adapter fits its own model alone, from the hub or from a folder of that name."""
    return VOICE if Path(model).name == Path(VOICE_BASE).name else None
