"""`quandary serve` with the real chains and the real hosted client, and toys for small models."""

import json
import sys

import numpy as np

from bot.cli import main
from chains.hosted import HostedChat
from index.manager import IndexManager
from index.ranking import Ranker
from tests.fakes import NOTE, POOL, FakeModels, toy_adviser
from tests.toys import BagEncoder, FixedCasebook, IndifferentScorer


class Forgetful(BagEncoder):
    def encode(self, texts):
        self.encoded = []
        return super().encode(texts)


def scripted(settings):
    writer = HostedChat(
        url=str(settings.model_url),
        model="scripted",
        key=None,
        deadline=settings.model_deadline,
        retries=1,
        score=lambda texts: np.zeros(len(texts)),
    )
    settings.cache.mkdir(exist_ok=True)
    manager = IndexManager(settings.cache / "index.sqlite", settings.cache, "bag", Forgetful)
    if not manager.summary().only:
        rules = settings.cache / "rules.jsonl"
        rules.write_text("\n".join(json.dumps({"text": principle.text}) for principle in POOL))
        manager.build([rules], only=True)
    models = FakeModels()
    casebook = FixedCasebook(NOTE, likeness=0, encoder=Forgetful())
    ranker = Ranker(manager.current, casebook.encoder, IndifferentScorer())
    models.adviser = toy_adviser(writer, casebook, ranker)
    models.forget = writer.forget
    return models


if __name__ == "__main__":
    sys.exit(main(["serve", "--no-fetch"], scripted))
