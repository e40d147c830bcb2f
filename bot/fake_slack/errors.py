"""The errors that the fake Slack raises, for the app's calls and for simulated people's actions."""

from typing import Any

Json = dict[str, Any]


class RefusedError(Exception):
    """An error for a call that Slack would answer with `ok: false`."""

    def __init__(self, code: str, detail: str = "") -> None:
        super().__init__(f"{code}: {detail}" if detail else code)
        self.code = code
        self.detail = detail


class ImpossibleError(Exception):
    """An error for an action that Slack's client would not let a person take."""
