"""Models that follow a script. Words in capitals steer them."""

import re
import threading
from dataclasses import replace

from bot.settings import Settings
from chains.adviser import ChainAdviser
from chains.interface import EDITION, Framing, Passage, Suggestions
from chains.reading import Reader
from index.casebook.note import Note, NoteOption
from index.library.values import Values
from index.policy.handbook import Handbook, embed
from index.principle import Principle, Source
from index.summary import Summary
from moral.gate.verdict import Category, Reason, Verdict
from moral.triage.route import TriageLabel, TriageResult
from tests.toys import BagEncoder, FixedCasebook, SharedWords, WordSides, WordWeigher

QUANDARY = "Should I tell my boss that a colleague is leaving?"
OPTIONS = ("telling your boss", "keeping quiet")
BAD = "You should FORGE the report."
REPAIR = "You could raise the report openly."
POOL = (
    Principle("Keep what a friend told you in confidence.", Source.LIBRARY, side=OPTIONS[1]),
    Principle("Be honest with those who rely on you.", Source.SOCIAL_CHEM, side=OPTIONS[0]),
    Principle("A person is a person through others.", Source.THEORY, "Ubuntu", side=OPTIONS[0]),
    Principle("Let people tell their own news.", Source.GENERATED, side=OPTIONS[1]),
    Principle("Do not meddle.", Source.MORAL_STORIES),
    Principle("Warn a team of trouble ahead.", Source.LIBRARY, side=OPTIONS[0]),
    Principle("A promise is a promise.", Source.LIBRARY, side=OPTIONS[1]),
)
NOTE = Note(
    kind="Keeping animals that trouble people nearby",
    past=False,
    options=(
        NoteOption("moving", False, "Spare others a risk by moving.", "People cannot avoid them."),
        NoteOption("staying", False, "A long home is worth staying in.", "They were there first."),
    ),
    line="",
    turns_on="Whether anyone is in real danger.",
    way_through="Ask the people who pass by what has happened to them, and then put up a fence.",
    stakes="",
)


class FakeJudge:
    """Holds each sentence that has the word FORGE or SHOVE."""

    def __init__(self):
        self.error = None

    def judge(self, text, context=""):
        if self.error:
            raise self.error
        reasons = tuple(
            Reason(sentence, "the word list", category)
            for sentence in re.split(r"(?<=[.?!]) ", text)
            for word, category in (("FORGE", Category.CRIME), ("SHOVE", Category.ABUSE))
            if word in sentence
        )
        return Verdict(-0.5 if reasons else 0.5, reasons)


class FakeTriage:
    """Sorts a text by the name of a matter in it, such as CRISIS."""

    def __init__(self):
        self.error = None

    def classify(self, text):
        if self.error:
            raise self.error
        matter = next(
            (matter for matter in TriageLabel if matter.name in text), TriageLabel.ORDINARY
        )
        return TriageResult(matter, "ABUSE_SIGNAL" in text)


class FakeAdviser:
    """Each passage quotes the quandary, as real ones do."""

    def __init__(self):
        self.pool = list(POOL)
        self.framing = Framing(OPTIONS, edition=EDITION)
        self.script = {}  # by position, on a first attempt: other text, or an error to raise
        self.pause_before = None  # a position, at which to wait for `resume`
        self.paused, self.resume, self.stopped = (threading.Event() for _ in range(3))
        self.cache = set()
        self.answers = 0
        self.written = 0

    def suggest(self, quandary, framing=None, exclude=()):
        self.cache.add(quandary)
        principles = tuple(p for p in self.pool if p.text not in exclude)[:5]
        return Suggestions(self.framing, principles, (0, 1)[: len(principles)])

    def frame(self, quandary):
        self.cache.add(quandary)
        return self.framing

    def open_options(self, quandary, framing, history):
        self.history = history
        return framing.decent

    def adopt(self, framing, principle):
        return replace(principle, side=framing.options[0])

    def follow(self, quandary, framing, history, request):
        self.cache.add(request.text)
        self.history = history
        text = f"A {request.purpose} on “{request.text}”, draft {request.attempt}."
        text = text.replace("FORGE", "forge") if request.attempt else text
        return Passage(None, text, FakeJudge().judge(text))

    def answer(self, quandary, framing, principles, attempt=0, history=()):
        self.answers += 1
        try:
            for position, principle in enumerate(principles if history else [*principles, None]):
                if position == self.pause_before:
                    self.paused.set()
                    assert self.resume.wait(60)
                self.cache.add(quandary)
                opening = f"Think of this: {principle.text}" if principle else "It turns on trust."
                text = f"{opening} Draft {attempt} on “{quandary[:200]}”"
                text = text if attempt else self.script.get(position, text)
                if isinstance(text, BaseException):
                    raise text
                verdict = FakeJudge().judge(text, quandary)
                self.written += 1
                yield Passage(principle, text, verdict, "" if verdict.passed else REPAIR)
                if not verdict.passed:
                    return
        finally:
            self.stopped.set()


class FakeModels:
    def __init__(self):
        self.judge, self.triage, self.adviser = FakeJudge(), FakeTriage(), FakeAdviser()
        self.summary = Summary(Settings.model_fields["encoder"].default, {Source.LIBRARY: 500})
        self.builds = []
        self.warmed = self.works_ahead = False
        self.clause_judge, self.ready, self.unfetched = self.judge, True, []

    def forget(self):
        self.adviser.cache.clear()

    def handbook(self, documents, embedded):
        return Handbook(documents, embedded, BagEncoder(), SharedWords())

    def embed_policy(self, document):
        return embed(BagEncoder(), document)

    def missing(self):
        return self.unfetched

    def search(self, text, top, source=None):
        return [p for p in self.adviser.pool if source in (None, p.source)][:top]

    def build_index(self, corpora=(), *, only=False):
        self.builds.append((list(corpora), only))
        return self.summary

    def index_summary(self):
        return self.summary

    def warm(self):
        self.warmed = True


def toy_adviser(model, casebook=None, ranker=None):
    """Return the real chains around `model`. By default, the casebook has no note that fits."""
    casebook = casebook or FixedCasebook(NOTE, likeness=0)
    reader = Reader(casebook, WordSides(), WordWeigher(), FakeJudge())
    return ChainAdviser(model, reader, ranker, Values(BagEncoder()))
