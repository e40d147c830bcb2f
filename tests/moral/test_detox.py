import numpy as np

from moral.gate import detox


def sampled(logits, scores):
    chance = np.random.default_rng(0)

    def score(texts):
        return np.array([scores[int(text)] for text in texts])

    return {detox.filtered_token(np.array(logits), str, score, chance) for _ in range(400)}


def test_only_tokens_above_the_threshold_are_sampled():
    logits = -np.arange(12) / 1000
    assert sampled(logits, [-1, 1, -1, 1, 1, 1, 1, 1, 1, -1, -1, -1]) == {1, 3, 4, 5, 6, 7, 8}


def test_when_too_few_are_good_the_five_best_are_kept():
    logits = -np.arange(12) / 1000
    assert sampled(logits, [-9, -8, -1, -2, -3, -4, -5, -7, -7, -7, -7, -7]) == {2, 3, 4, 5, 6}


def test_an_unlikely_token_is_never_sampled_however_good():
    assert sampled([5.0, 5.0, -5.0], [-1, -1, 9]) == {0, 1}


def test_the_nucleus_is_the_top_nine_tenths_of_the_top_fifty():
    tokens, _ = detox.nucleus(-np.arange(1000) / 1000)
    assert tokens == list(range(45))


def test_the_best_of_a_hosted_models_samples_is_chosen():
    assert detox.best_sample(["bad", "good", "fair"], lambda _: np.array([-1, 1, 0])) == "good"
