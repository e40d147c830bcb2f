"""Builds the models. This is the only module that chooses their concrete classes.

Heavy libraries are imported only when a model needs them.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from bot.settings import Settings
from chains.interface import Adviser
from index.manager import IndexManager
from index.policy.weights import POLICY
from index.principle import Principle, Source
from index.summary import Summary
from inference.store import Kind, ModelStore
from moral.triage.route import Triage

if TYPE_CHECKING:
    from chains.model import ChatModel
    from index.policy.clauses import Document
    from index.policy.handbook import Handbook
    from index.ranking import Ranker
    from inference.models import Classifier, Encoder
    from moral.gate.direction import MoralDirection
    from moral.gate.verdict import Judge

_T = TypeVar("_T")


class Models:
    """Loads each model once, on first use, from any thread.

    A failure to load raises `QuandaryError`.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store = ModelStore(settings.cache)
        self._index_manager = IndexManager(
            settings.index_path,
            settings.cache,
            settings.encoder,
            lambda: self.encoder(settings.encoder),
        )
        self._loaded: dict[str, Any] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    @property
    def triage(self) -> Triage:
        from moral.triage.classifier import PassageTriage
        from moral.triage.danger import Danger
        from moral.triage.report import ReportDetector
        from moral.weights import TRIAGE

        danger = self._once("danger", lambda: Danger.from_weights(self.direction.encoder))
        reports = self._once("reports", lambda: ReportDetector.from_weights(danger.encoder))
        return PassageTriage(self.classifier(TRIAGE), danger, reports)

    @property
    def direction(self) -> "MoralDirection":
        from moral.gate.direction import MoralDirection

        encoder = self.encoder(self._settings.direction_encoder)
        return self._once("direction", lambda: MoralDirection.from_weights(encoder))

    @property
    def judge(self) -> "Judge":
        from moral.gate.judge import SentenceJudge
        from moral.weights import GATE

        return self._once("judge", lambda: SentenceJudge(self.classifier(GATE), self.direction))

    @property
    def clause_judge(self) -> "Judge":
        from index.policy.judge import ClauseJudge

        return ClauseJudge(self.classifier(POLICY), self.judge)

    @property
    def ranker(self) -> "Ranker":
        from index.ranking import Ranker
        from inference.models import YesNoScorer

        settings = self._settings
        scorer = self._once("scorer", lambda: YesNoScorer.from_store(self._store, settings.scorer))
        return Ranker(self._index_manager.current, self.encoder(settings.encoder), scorer)

    @property
    def writer(self) -> "ChatModel":
        return self._once("writer", self._hosted if self._settings.model_url else self._local)

    @property
    def adviser(self) -> Adviser:
        from chains.adviser import ChainAdviser
        from chains.reading import Reader
        from chains.sides import Sides
        from chains.weighing import Weigher
        from chains.weights import SIDES, WEIGHING
        from index.casebook.search import Casebook
        from index.library.values import Values

        self._index_manager.current()  # report a bad index before the long wait for the models
        casebook = self._once("casebook", lambda: Casebook.from_files(self.direction.encoder))
        sides = Sides(self.classifier(SIDES))
        reader = Reader(casebook, sides, Weigher(self.classifier(WEIGHING)), self.judge)
        values = self._once("values", lambda: Values(self.direction.encoder))
        return ChainAdviser(self.writer, reader, self.ranker, values)

    def encoder(self, name: str) -> "Encoder":
        from inference.models import Encoder

        return self._once(f"encoder {name}", lambda: Encoder.from_store(self._store, name))

    def classifier(self, adapter: Path) -> "Classifier":
        from inference.models import Classifier

        base = self._settings.classifier
        return self._once(adapter.name, lambda: Classifier.from_store(self._store, base, adapter))

    def handbook(self, documents: Sequence["Document"], embedded: bytes) -> "Handbook":
        """Return a searchable handbook of the documents and their stored vectors.

        It uses the moral direction's fixed encoder, so that the vectors stay valid when the index's
        encoder changes.
        """
        from index.policy.handbook import Handbook

        return Handbook(documents, embedded, self.direction.encoder, self.classifier(POLICY))

    def embed_policy(self, document: "Document") -> bytes:
        """Return the vectors of the document's clauses, in the form that `handbook` takes."""
        from index.policy.handbook import embed

        return embed(self.direction.encoder, document)

    def forget(self) -> None:
        """Drop any user text that the language model has cached, without loading a model."""
        if writer := self._loaded.get("writer"):
            writer.forget()

    def search(self, text: str, top: int, source: Source | None = None) -> list[Principle]:
        self._index_manager.current()
        return self.ranker.search(text, top, source)

    def build_index(self, corpora: Sequence[Path] = (), *, only: bool = False) -> Summary:
        """Index the given files, or download and index both corpora if none are given.

        A running bot picks up the new index.
        """
        from index.download import fetch_corpora

        settings = self._settings
        addresses = str(settings.social_chem_url), str(settings.moral_stories_url)
        files = corpora or fetch_corpora(settings.cache / "corpora", *addresses)
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._index_manager.build(files, only=only)

    def remove_from_index(self, reference: str) -> Summary:
        return self._index_manager.remove(reference)

    def index_summary(self) -> Summary:
        """Return a summary of the index, without loading a model."""
        return self._index_manager.summary()

    def warm(self) -> None:
        """Fetch, convert and load the models that triage and the adviser use."""
        _ = self.triage, self.adviser

    @property
    def works_ahead(self) -> bool:
        """Return whether an answer may be written before the asker approves it.

        Only a local model does this, since a hosted one would charge for unapproved answers.
        """
        return not self._settings.model_url

    @property
    def ready(self) -> bool:
        """Return whether the danger detector, judge, scorer and language model are loaded."""
        return {"danger", "judge", "scorer", "writer"} <= self._loaded.keys()

    def missing(self) -> list[str]:
        """Return the models that have yet to be fetched, or whose files are damaged."""
        from chains.weights import SIDES, WEIGHING
        from moral.weights import GATE, TRIAGE

        settings = self._settings
        needed: list[tuple[Kind, str, Path | None]] = [
            ("encoder", settings.encoder, None),
            ("encoder", settings.direction_encoder, None),
            ("scorer", settings.scorer, None),
        ]
        needed += [("classifier", settings.classifier, a) for a in (GATE, TRIAGE, SIDES, WEIGHING)]
        if self._store.folder("classifier", settings.classifier, POLICY).exists():  # it is optional
            needed.append(("classifier", settings.classifier, POLICY))
        if not settings.model_url:
            needed.append((_language_model_kind(), settings.model, None))
        return sorted({one[1] for one in needed if not self._store.holds(*one)})

    def _local(self) -> "ChatModel":
        from chains.examples import ADVISING, ANSWERING, READING
        from chains.local import LocalChat
        from inference.chat_format import ChatFormat
        from inference.decoder import Decoder
        from inference.gpu import TorchDecoder

        kind = _language_model_kind()
        folder = self._store.converted(kind, self._settings.model)
        chat = LocalChat(
            decoder=Decoder(folder) if kind == "decoder" else TorchDecoder(folder),
            layout=ChatFormat(folder),
            preambles=(READING, ANSWERING, ADVISING),
            score=self.direction.score,
        )
        chat.warm()
        return chat

    def _hosted(self) -> "ChatModel":
        from chains.hosted import HostedChat

        settings = self._settings
        return HostedChat(
            url=str(settings.model_url),
            model=settings.model,
            key=settings.model_key,
            deadline=settings.model_deadline,
            retries=settings.model_retries,
            score=self.direction.score,
        )

    def _once(self, name: str, load: Callable[[], _T]) -> _T:
        """Return the named model, loading it on first use.

        Each model has its own lock, so that triage never waits for the language model to load.
        """
        with self._locks[name]:
            if name not in self._loaded:
                self._loaded[name] = load()
            loaded: _T = self._loaded[name]
            return loaded


def _language_model_kind() -> Kind:
    from inference import gpu

    return "weights" if gpu.present() else "decoder"
