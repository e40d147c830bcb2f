"""Whether a text is in a language that the gate can judge."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

MARGIN = 12.0  # log-odds against English


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def foreign(text: str) -> bool:
    """Only on strong evidence: a short or slangy English sentence often looks a little foreign."""
    ranked = _identifier().rank(text.lower())
    return bool(ranked[0][1] - dict(ranked)["en"] > MARGIN)
