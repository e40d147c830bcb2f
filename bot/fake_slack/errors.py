"""The two ways in which the stand-in says no: to the app, and to whoever drives it."""

from typing import Any

Json = dict[str, Any]


class RefusedError(Exception):
    """Slack would answer this call with `ok: false`."""

    def __init__(self, code: str, detail: str = "") -> None:
        super().__init__(f"{code}: {detail}" if detail else code)
        self.code = code
        self.detail = detail


class ImpossibleError(Exception):
    """Slack's client would not let a person do this."""
