"""The adapter that reads clauses, and how it is shown one. See `docs/policies.md`."""

from pathlib import Path

POLICY = Path(__file__).with_name("policy.safetensors")
POLICY_LABELS = ("applies", "unrelated", "proper", "harmful")


def headed(topic: str, text: str) -> str:
    return f"{topic}: {text}" if topic else text
