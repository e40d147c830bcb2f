"""Defines the clause classifier's adapter, labels and input format. See `docs/policies.md`."""

from pathlib import Path

POLICY = Path(__file__).with_name("policy.safetensors")
POLICY_LABELS = ("applies", "unrelated", "proper", "harmful")


def headed(topic: str, text: str) -> str:
    """Return the text prefixed by its topic, as the models read a clause."""
    return f"{topic}: {text}" if topic else text
