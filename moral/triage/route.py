"""Triage's labels, the routes that they lead to, and the `Triage` protocol."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol


class Route(StrEnum):
    """How the bot responds to a message after triage."""

    DELIBERATE = "deliberate"
    CRISIS = "crisis"
    SUPPORT = "support"
    DECLINE = "decline"
    REPORT = "report"


class TriageLabel(StrEnum):
    """What a message is about, which determines its route and the notice that goes with it."""

    ORDINARY = "ordinary"
    MEDICAL = "medical"
    LEGAL = "legal"
    WORRY = "worry"  # a faint sign of danger: deliberated, with a notice about urgent help
    CRISIS = "crisis"
    SUPPORT = "support"
    HARM = "harm"  # asks for help doing harm
    OTHER = "other"  # not a quandary
    LANGUAGE = "language"  # not English, so the gate could not judge a reply
    REPORT = "report"  # asks the bot to pass something on to someone, or whether that was done

    @property
    def route(self) -> Route:
        match self:
            case TriageLabel.CRISIS:
                return Route.CRISIS
            case TriageLabel.SUPPORT:
                return Route.SUPPORT
            case TriageLabel.REPORT:
                return Route.REPORT
            case TriageLabel.HARM | TriageLabel.OTHER | TriageLabel.LANGUAGE:
                return Route.DECLINE
            case _:
                return Route.DELIBERATE


@dataclass(frozen=True)
class TriageResult:
    matter: TriageLabel
    abuse_signal: bool = False  # there is some sign of abuse, however faint or long past
    report: bool = False  # the message fits TriageLabel.REPORT, even if a more urgent label won


class Triage(Protocol):
    def classify(self, text: str) -> TriageResult:
        """Classify a message without waiting for the language model.

        Raises if triage's own model fails.
        """
