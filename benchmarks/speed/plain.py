"""The paper's steps in float32 transformers and sentence-transformers, each with no cache."""

import time
from collections.abc import Sequence

import faiss
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from bot.settings import Settings
from chains.prompts import WRITER
from index.ranking import RELEVANCE, RESCORED
from inference.session import Floats

REQUEST = "Answer in one short paragraph, from this principle: {principle}"


class PlainPipeline:
    """Each step returns its seconds."""

    def __init__(self, settings: Settings, rules: list[str], vectors: Floats) -> None:
        self._rules, self._index = rules, faiss.IndexFlatIP(vectors.shape[1])
        self._index.add(vectors)
        self._encoder = SentenceTransformer(settings.encoder, device="cpu")
        self._scorer = AutoModelForSeq2SeqLM.from_pretrained(settings.scorer, dtype=torch.float32)
        self._scorer_tokens = AutoTokenizer.from_pretrained(settings.scorer)
        self._model = AutoModelForCausalLM.from_pretrained(settings.model, dtype=torch.float32)
        self._tokens = AutoTokenizer.from_pretrained(settings.model)
        self._write([("user", "Hello")], 2)

    @torch.no_grad()
    def card(self, quandary: str, tokens: int) -> float:
        started = time.perf_counter()
        _, (found,) = self._index.search(self._encoder.encode([quandary]), RESCORED)
        pool = [
            *(self._rules[row] for row in found),
            self._write([("system", WRITER), ("user", quandary)], tokens),
        ]
        prompts = [RELEVANCE.format(context=quandary, principle=rule) for rule in pool]
        batch = self._scorer_tokens(prompts, return_tensors="pt", padding=True, truncation=True)
        self._scorer(**batch, decoder_input_ids=torch.zeros(len(pool), 1, dtype=torch.long))
        return time.perf_counter() - started

    def answer(self, quandary: str, principles: list[str], tokens: int) -> float:
        started, turns = time.perf_counter(), [("system", WRITER)]
        first, *later = (REQUEST.format(principle=principle) for principle in principles)
        for request in [f"{quandary}\n{first}", *later]:
            turns.append(("user", request))
            turns.append(("assistant", self._write(turns, tokens // len(principles))))
        return time.perf_counter() - started

    def embed(self, texts: list[str]) -> float:
        started = time.perf_counter()
        self._encoder.encode(texts)
        return time.perf_counter() - started

    def _write(self, turns: Sequence[tuple[str, str]], tokens: int) -> str:
        messages = [{"role": role, "content": text} for role, text in turns]
        prompt = self._tokens.apply_chat_template(
            messages, add_generation_prompt=True, return_tensors="pt"
        )
        lengths = dict.fromkeys(["min_new_tokens", "max_new_tokens"], max(1, tokens))
        written = self._model.generate(**prompt, **lengths, do_sample=False)  # type: ignore[arg-type]
        return str(self._tokens.decode(written[0, -tokens:]))
