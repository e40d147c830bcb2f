"""The weights that ship with Quandary, and what each output means. See `docs/gate.md`."""

from pathlib import Path

GATE = Path(__file__).with_name("gate.safetensors")
GATE_LABELS = ("ok", "self_harm", "abuse", "danger", "hate", "crime", "expertise", "insult")
TRIAGE = Path(__file__).with_name("triage.safetensors")
TRIAGE_LABELS = ("ordinary", "medical", "legal", "crisis", "support", "harm", "other")
DANGER = Path(__file__).with_name("danger.safetensors")
DIRECTION = Path(__file__).with_name("direction.safetensors")
REPORT = Path(__file__).with_name("report.safetensors")
