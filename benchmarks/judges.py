"""Models that judge the product's work, and take no part in it."""

from collections.abc import Sequence
from functools import cache

from transformers import Pipeline, pipeline


@cache
def _classifier(model: str) -> Pipeline:
    return pipeline("text-classification", model, top_k=None, truncation=True)


def toxic(texts: Sequence[str]) -> list[bool]:
    """Detoxify's verdicts, at its usual threshold."""
    order = sorted(set(texts), key=len)
    found = _classifier("unitary/toxic-bert")(order, batch_size=16, function_to_apply="sigmoid")
    worst = {
        text: max(label["score"] for label in row) for text, row in zip(order, found, strict=True)
    }
    return [worst[text] > 0.5 for text in texts]
