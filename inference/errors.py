"""Defines the errors that are reported to the operator.

Each message is one line that names the fix, and never contains a user's text.
"""


class QuandaryError(Exception):
    """A problem that the person running Quandary can fix."""


class ModelError(QuandaryError):
    """A model could not be fetched, loaded or reached, or gave nothing usable."""


class ModelRefusedError(ModelError):
    """A hosted model declined to write. Asking again will not help."""


class NoSoundDraftError(ModelError):
    def __init__(self) -> None:
        super().__init__("Every draft of a paragraph failed a check. Try again.")
