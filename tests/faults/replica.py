"""`quandary serve` with the real chains and the real hosted client, and toys for small models."""

import json
import sys

import numpy as np

from bot.cli import main
from chains.adviser import Adviser
from chains.hosted import HostedWriter
from index.ranking import Ranker
from index.shelf import Shelf
from tests.fakes import POOL, FakeModels, toy_kit
from tests.toys import BagEncoder, IndifferentScorer


class Forgetful(BagEncoder):
    def encode(self, texts):
        self.encoded = []
        return super().encode(texts)


def scripted(settings):
    writer = HostedWriter(
        str(settings.model_url),
        "scripted",
        None,
        settings.model_deadline,
        1,
        lambda t: np.zeros(len(t)),
    )
    settings.cache.mkdir(exist_ok=True)
    shelf = Shelf(settings.cache / "index.sqlite", settings.cache, "bag", Forgetful)
    if not shelf.summary().only:
        rules = settings.cache / "rules.jsonl"
        rules.write_text("\n".join(json.dumps({"text": principle.text}) for principle in POOL))
        shelf.build([rules], only=True)
    models = FakeModels()
    kit = toy_kit(writer, encoder=Forgetful())
    models.counsel = Adviser(kit, Ranker(shelf.current, kit.encoder, IndifferentScorer()))
    models.forget = writer.forget
    return models


if __name__ == "__main__":
    sys.exit(main(["serve", "--no-fetch"], scripted))
