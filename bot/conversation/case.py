"""The data of a case: one quandary, with its turns and its reviews.

A case is stored as JSON, so a new field needs a default and an enum's values may not change.
"""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import Self

from chains.interface import Framing, Purpose
from index.principle import Principle
from moral.gate.clearance import Cleared, Held
from moral.gate.verdict import Category
from moral.triage.route import TriageLabel

MAX_QUANDARY = 12_000
MAX_PRINCIPLE = 300
MAX_CHOSEN = 3
MAX_OFFERS = 8
MAX_FOLLOW_UP = 3_000
MAX_TURNS = 100
TERMINAL = "terminal"  # the workspace, and the asker, of cases that do not come from Slack
OPERATOR = f"{TERMINAL}:"  # the prefix of the user name of a moderator in the terminal


class Via(StrEnum):
    """The way in which a question reached the bot."""

    DM = auto()
    COMMAND = auto()
    MENTION = auto()
    TERMINAL = auto()


@dataclass(frozen=True)
class Place:
    """Where a question was asked."""

    workspace: str
    via: Via
    channel: str = ""
    thread: str = ""
    outsider: bool = False  # the asker belongs to another organisation
    external: bool = False  # people from another organisation can read the channel

    @property
    def shared(self) -> bool:
        """Return whether the case is in a channel, where others can read it."""
        return self.via is Via.MENTION


class Status(StrEnum):
    """The state of a turn."""

    TRIAGING = auto()
    SUGGESTING = auto()
    CHOOSING = auto()
    ADOPTING = auto()
    ANSWERING = auto()
    ANSWERED = auto()
    HELD = auto()
    WITHDRAWN = auto()
    REFERRED = auto()
    DECLINED = auto()
    REPLIED = auto()  # answered with the fixed notice that nothing has been sent to anyone
    CANCELLED = auto()
    ERASED = auto()  # a follow-up that the asker edited or deleted


class Remark(StrEnum):
    """A fixed notice that a person can be shown. Its wording is in the message catalogue."""

    CRISIS = auto()
    CRISIS_AGAIN = auto()  # the reply to any message while the asker's crisis period is active
    SAFE = auto()
    SUPPORT = auto()
    SUPPORT_AGAIN = auto()  # the reply to anything that follows a disclosure in its thread
    REPORT = auto()  # the bot was asked to pass something on, which it cannot do
    HARM = auto()
    OTHER = auto()
    LANGUAGE = auto()
    EMPTY = auto()
    TOO_LONG = auto()
    REPLY_TOO_LONG = auto()
    OUTSIDER = auto()
    LIMIT = auto()
    OUTAGE = auto()
    MODEL_REFUSED = auto()
    UNSOUND = auto()  # every draft of a paragraph failed a check
    HOSTED = auto()
    HELP = auto()
    PRIVACY = auto()
    PRINCIPLE_HELD = auto()
    PRINCIPLE_LENGTH = auto()
    PRINCIPLE_LATE = auto()
    PRINCIPLE_RETIRED = auto()
    NO_MORE = auto()
    CHOOSE_FEWER = auto()
    NOT_YOURS = auto()
    GONE = auto()
    DELETED = auto()
    NO_CASES = auto()
    REPORTED = auto()
    REPORTED_BEFORE = auto()
    NO_MODERATORS = auto()
    NOT_MODERATOR = auto()
    OWN_CASE = auto()
    NOT_SHARED = auto()
    DECIDED = auto()
    CHANGED = auto()
    BLANK = auto()
    EDIT_HELD = auto()
    REASON_HELD = auto()


CRISIS_REMARKS = (Remark.CRISIS, Remark.CRISIS_AGAIN)
SUPPORT_REMARKS = (Remark.SUPPORT, Remark.SUPPORT_AGAIN)
REFERRALS = (*CRISIS_REMARKS, *SUPPORT_REMARKS)


@dataclass(frozen=True)
class Offer:
    """A principle offered to the asker, with its texts as the gate cleared them for display."""

    principle: Principle = field(repr=False)
    text: Cleared
    credit: Cleared
    heading: Cleared  # the side and the credit, in words
    side: Cleared | None = None
    link: Cleared | None = None


@dataclass(frozen=True)
class Paragraph:
    """A paragraph that was cleared for display, and the principle that it argues from."""

    offer: Offer | None  # None for the closing paragraph, and for a follow-up's reply
    text: Cleared


@dataclass(frozen=True)
class Hold:
    """A paragraph that the gate held back."""

    offer: Offer | None
    held: Held
    repair: str = field(default="", repr=False)


@dataclass(frozen=True)
class Turn:
    """One round of a case, shown as one message.

    It is either a card of principles that becomes an answer, or a reply.
    """

    number: int
    status: Status
    revision: int = 0  # a button or a job from another revision is stale
    paused: bool = False  # the turn waits for the asker to press a button
    remark: Remark | None = None  # why the turn is paused, referred or declined
    minutes: int = 0  # until the rate limit lifts
    typed: tuple[str, ...] = field(default=(), repr=False)  # the asker's principles, unchecked
    offers: tuple[Offer, ...] = ()
    chosen: tuple[int, ...] = ()  # positions in `offers`
    attempt: int = 0
    paragraphs: tuple[Paragraph, ...] = ()
    hold: Hold | None = None
    helpful: bool | None = None
    no_rule: bool = False  # the organisation has policies, and none applies
    purpose: Purpose | None = None  # None for a whole answer
    said: str = field(default="", repr=False)  # the text of a follow-up
    matter: TriageLabel | None = None  # the follow-up's triage label
    message: str = ""  # the id of the message that contained the follow-up
    edited_at: float = 0
    thread: str = ""  # where to reply, if not where the case is
    wording: int = 0  # counts a person's repeated referrals, so that each is worded differently
    said_safe: bool = False  # the asker pressed "I am safe" under this turn's help lines
    urgent: bool = False  # the turn carries the urgent-help line because of an earlier message
    report: bool = False  # the message asked the bot to pass something on, or whether it had
    unread_file: bool = False  # the message came with a file, which the bot cannot read
    host: str = ""  # the hosted model that the asker is being asked to agree to

    @property
    def visible_paragraphs(self) -> tuple[Paragraph, ...]:
        """Return the paragraphs to show, or none while crisis help lines replace them."""
        return () if self.remark in CRISIS_REMARKS else self.paragraphs

    @property
    def approved(self) -> list[Offer]:
        """Return the offers that are chosen."""
        return [self.offers[position] for position in self.chosen]

    @property
    def complete(self) -> bool:
        """Return whether the turn's last paragraph has been written."""
        if self.purpose is Purpose.PERSPECTIVE:
            return len(self.paragraphs) == len(self.chosen)
        return bool(self.paragraphs) and self.paragraphs[-1].offer is None

    @property
    def reply(self) -> list[tuple[Offer | None, str]]:
        """Return the offer and text of every written paragraph, including a held one."""
        shown = [(paragraph.offer, paragraph.text.text) for paragraph in self.paragraphs]
        return shown + ([(self.hold.offer, self.hold.held.text)] if self.hold else [])


class Stage(StrEnum):
    """The state of a review."""

    LOCATING = auto()  # finding out whether the channel is public
    ASKING = auto()  # waiting for the asker's consent
    KEPT_PRIVATE = auto()
    NO_MODERATORS = auto()
    WAITING = auto()
    SETTLING = auto()  # a moderator has decided, and the gate is checking their text
    RELEASED = auto()
    EDITED = auto()
    REWRITTEN = auto()
    REJECTED = auto()
    EXPIRED = auto()


QUEUED = (Stage.WAITING, Stage.SETTLING)
CLOSED = (Stage.RELEASED, Stage.EDITED, Stage.REWRITTEN, Stage.REJECTED, Stage.EXPIRED)


class Decision(StrEnum):
    """What a moderator can do with a reply under review."""

    RELEASE = auto()
    EDIT = auto()
    OVERRIDE = auto()  # release an edit that the gate held
    REWRITE = auto()
    REJECT = auto()


@dataclass(frozen=True)
class Review:
    """The moderators' review of a held or reported reply, from consent to decision."""

    number: int
    turn: int
    category: Category | None  # None for a report
    stage: Stage
    revision: int = 0
    readers: tuple[str, ...] = ()  # the moderators named to the asker; no later one is added
    queued_at: float | None = None
    reminded: bool = False
    moderator: str = ""
    decision: Decision | None = None
    draft: tuple[str, ...] = field(default=(), repr=False)  # an edit, or a reason to reject
    objections: tuple[Held, ...] = ()  # the parts of the edit that the gate held
    reason: Cleared | None = None


@dataclass(frozen=True)
class Case:
    id: str
    asker: str
    place: Place
    asked_at: float
    quandary: str = field(default="", repr=False)
    revision: int = 0
    edited_at: float = 0
    unaware: bool = False  # the asker had not yet seen the privacy notice
    host: str = ""  # the hosted model that the asker agreed to, if any
    alias: str = ""  # identifies the author of a batch's line, who is not the terminal's user
    follows: tuple[str, ...] = ()  # the ids of the asker's earlier cases in the same thread
    matter: TriageLabel | None = None
    guarded: bool = False  # something that the asker typed hints at abuse or danger
    framing: Framing | None = field(default=None, repr=False)
    shown: tuple[str, ...] = field(default=(), repr=False)  # principles not to offer again
    turns: tuple[Turn, ...] = ()
    reviews: tuple[Review, ...] = ()
    exports: int = 0

    @property
    def deleted(self) -> bool:
        return not self.turns

    @property
    def person(self) -> str:
        """Return the name under which a crisis of this case's author is remembered."""
        return self.alias or self.asker

    @property
    def has_disclosure(self) -> bool:
        """Return whether any turn was referred to support for harassment or abuse."""
        return any(turn.remark in SUPPORT_REMARKS for turn in self.turns)

    def emptied(self) -> "Case":
        """Return a copy of the case without its text, turns or reviews.

        The ids and times that remain are enough to ignore a redelivered question.
        """
        empty = Case(self.id, self.asker, self.place, self.asked_at, unaware=self.unaware)
        return replace(empty, revision=self.revision + 1, alias=self.alias)

    def turn(self, number: int, revision: int) -> Turn | None:
        """Return the turn with this number, or None if it is missing or at another revision."""
        return next((t for t in self.turns if (t.number, t.revision) == (number, revision)), None)

    def review(self, number: int) -> Review | None:
        return next((review for review in self.reviews if review.number == number), None)

    def reviews_of(self, turn: Turn) -> list[Review]:
        return [review for review in self.reviews if review.turn == turn.number]

    def item(self, review: Review) -> str:
        """Return the id by which moderators refer to a review."""
        return f"{self.id}-{review.number}"

    def amended(self, turn: Turn) -> Self:
        """Return the case with a turn replaced or added, keeping its buttons and job valid."""
        before, after = self.turns[: turn.number], self.turns[turn.number + 1 :]
        return replace(self, turns=(*before, turn, *after))

    def advanced(self, turn: Turn) -> Self:
        """Return the case with a turn replaced or added, making its old buttons and job stale."""
        revision = self.revision + 1
        return replace(self, revision=revision).amended(replace(turn, revision=revision))

    def noted(self, review: Review) -> Self:
        """Return the case with a review replaced or added, keeping its buttons and job valid."""
        reviews = {r.number: r for r in (*self.reviews, review)}
        return replace(self, reviews=tuple(reviews.values()))

    def reviewed(self, review: Review) -> Self:
        """Return the case with a review replaced or added, making its old buttons and job stale."""
        revision = self.revision + 1
        return replace(self, revision=revision).noted(replace(review, revision=revision))
