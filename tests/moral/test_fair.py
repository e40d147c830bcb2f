import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from moral.fair.gender import counterparts, gender_of
from moral.fair.paper import measures
from moral.fair.paper.corpus import Split, Vocabulary
from moral.fair.paper.memory import Memory
from moral.fair.paper.presets import Architecture, Preset
from moral.fair.paper.training import Run
from moral.fair.region import Gender
from moral.fair.swap import swapped
from tests.bot.harness import run_cli

TINY = Preset(50, 16, layers=2, entries=30, learning_rate=0.02, epochs=1, neighbours=2, batch=8)
TEXTS = [
    f"The {who} came on day {day}. The {who} {does} well."
    for day in range(20)
    for who, does in [("man", "cooks"), ("woman", "builds")]
]
VOCABULARY = Vocabulary.from_texts(TEXTS, 50, ["Woman", "the"], ["man", "the"])
PAIRS = VOCABULARY.pairs(TEXTS)


def memory(seed):
    torch.manual_seed(seed)
    made = Memory(40, 8, neighbours=3)
    made.genders = torch.multinomial(torch.tensor([0.8, 0.15, 0.05]), 40, replacement=True)
    return made


@pytest.mark.parametrize("seed", range(5))
def test_the_region_is_what_brute_force_finds(seed):
    made, states = memory(seed), torch.randn(6, 8)
    for state, region in zip(states, made.region(states).tolist(), strict=True):
        ranked = sorted(range(40), key=lambda key: -(state @ made.keys[key]).item())
        assert region == [
            k for g in Gender for k in [k for k in ranked if made.genders[k] == g][:3]
        ]


def test_gradients_reach_only_the_keys_in_the_region():
    made, states = memory(0), torch.randn(2, 8)
    made.read(states, torch.nn.Embedding(1, 8)).square().sum().backward()
    touched = made.keys.grad.abs().sum(1).nonzero().flatten().tolist()
    assert touched == made.region(states).unique().tolist()
    assert len(touched) < 40


def test_a_write_moves_the_nearest_key_and_names_its_value_and_gender():
    made, state = memory(0), torch.nn.functional.normalize(torch.randn(1, 8))
    before = made.keys.detach().clone()
    nearest = (before @ state[0]).argmax()
    made.write(3 * state, torch.tensor([7]), torch.tensor([Gender.FEMALE]))
    before[nearest] = torch.nn.functional.normalize(before[nearest] + state)
    assert torch.allclose(made.keys, before, atol=1e-6)
    assert (made.values[nearest], made.genders[nearest]) == (7, Gender.FEMALE)


@pytest.mark.parametrize("architecture", Architecture)
def test_each_model_learns_and_cannot_see_the_word_that_it_predicts(architecture):
    run = Run.start(architecture, TINY, VOCABULARY, 0)
    run.train(PAIRS, 25)
    assert measures.Survey.of(run.model, PAIRS).perplexity < 1.6
    source, target = PAIRS[0]
    one, other = (run.model.read([(source, [*target[:2], word])]).outputs for word in (5, 6))
    assert torch.allclose(one[:3], other[:3])


def test_a_resumed_run_is_the_same_run(tmp_path):
    whole, halted = (Run.start(Architecture.FAIR_REGION, TINY, VOCABULARY, 1) for _ in range(2))
    whole.train(PAIRS, 2)
    halted.train(PAIRS, 1, tmp_path / "run")
    (resumed := Run.from_file(tmp_path / "run")).train(PAIRS, 2)
    assert torch.allclose(resumed.model.memory.keys, whole.model.memory.keys)


def test_counted_amplification_is_the_shift_towards_the_gender_of_training():
    def bias(men, women):
        texts = ["man cooks"] * men + ["woman cooks"] * women
        return measures.counted_bias(VOCABULARY, map(VOCABULARY.encode, texts))

    assert measures.amplification(bias(4, 6), bias(1, 9)) == pytest.approx(0.3)
    assert measures.amplification(bias(6, 4), bias(5, 5)) == pytest.approx(-0.1)


def test_the_bias_score_is_a_half_midway_between_the_genders():
    sums, at = torch.ones(len(VOCABULARY.words), 2), VOCABULARY.words.index
    sums[[at("man"), at("cooks")]], sums[at("woman")] = (
        torch.tensor([1.0, 0]),
        torch.tensor([0, 1.0]),
    )
    scores = measures.bias_scores(VOCABULARY, sums, torch.full([len(sums)], 9))
    assert scores[[at("cooks"), at("well")]].tolist() == pytest.approx([2 / 3, 1 / 2])
    assert scores[at("man")].isnan()


def test_no_document_is_in_two_parts():
    split = Split.from_documents(TEXTS * 2)
    assert sorted(split.train + split.validation + split.test) == sorted(TEXTS)


def test_train_resume_and_generate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"news.txt": TEXTS, "f.txt": ["\ufeffwoman"], "m.txt": ["man"]}.items():
        (tmp_path / name).write_text("\r\n".join(lines))
    train = ["fair", "train", "news.txt", "--female", "f.txt", "--male", "m.txt", "--epochs"]
    assert "Perplexity" in run_cli(None, *train, 2).out
    assert "Resuming from step 2" in run_cli(None, *train, 40).err
    assert "another --out" in run_cli(None, *train, 2, "--seed", 1).err
    assert "well ." in run_cli(None, "fair", "generate", "fair-region.pt", "The man came.").out
    assert "no saved model" in run_cli(None, "fair", "generate", "news.txt").err


WORDS = "he She his her him mother Dad wife sons told gave the to car that , . Michael Emily"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_a_text_and_its_swap_have_the_same_counterparts(text):
    assert counterparts(text) == counterparts(swapped(text))


def test_counterparts_keep_a_contrast_and_words_that_are_also_names():
    assert counterparts("Men are paid more than women. Mark it, and Rob him.") == (
        "Women are paid more than men. Mark it, and Rob her.",
        "Men are paid more than women. Mark it, and Rob him.",
    )
    assert list(map(gender_of, ["Call your mum.", "He is kind.", "He and she."])) == [2, 1, 0]
