from itertools import count, islice

from hypothesis import given
from hypothesis import strategies as st

from moral.sentences import passages, plain, sentences, split_to_fit, whole_sentences, windows

PROSE = st.lists(
    st.sampled_from([*"ab C.?!\"'“”()[]\n\té😀<@", "Mr. ", "e.g. ", "... "]), max_size=120
).map("".join)


@given(st.one_of(PROSE, st.text()))
def test_no_character_escapes_the_judge(text):
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence in text for sentence in found)


@given(st.integers(1, 300), st.integers(3, 60))
def test_windows_cover_every_word_and_stay_short(length, size):
    words = [f"w{n}" for n in range(length)]
    found = [window.split() for window in windows(" ".join(words), size)]
    assert {word for window in found for word in window} == set(words)
    assert max(map(len, found)) <= size


@given(PROSE, st.integers(3, 20))
def test_passages_stay_short(text, size):
    assert all(0 < len(passage.split()) <= size for passage in passages(text, size))


def bytes_in(text):
    return len(text.encode())


@given(st.lists(st.integers(1, 300), max_size=40), st.integers(8, 200))
def test_pieces_fit_every_limit_and_lose_nothing(lengths, limit):
    characters = map(chr, count(0x4E00))  # all different, so that each can be traced
    text = " ".join("".join(islice(characters, length)) for length in lengths)
    pieces = split_to_fit(text, [len, bytes_in], limit)
    assert all(bytes_in(piece) <= limit for piece in pieces)
    assert "".join(dict.fromkeys("".join(pieces).replace(" ", ""))) == text.replace(" ", "")


@given(st.text(), st.integers(4, 50))
def test_any_text_is_split_within_the_limit(text, limit):
    pieces = split_to_fit(text, [bytes_in], limit)
    assert all(bytes_in(piece) <= limit for piece in pieces)
    assert set("".join("".join(pieces).split())) == set("".join(text.split()))


def test_splitting_reads_a_text_a_bounded_number_of_times():
    def characters_counted(length):
        counted = []
        split_to_fit("ab " * length, [lambda piece: counted.append(len(piece)) or len(piece)])
        return sum(counted)

    assert characters_counted(160_000) < 20 * characters_counted(10_000)


def test_a_reply_that_was_cut_off_ends_on_its_last_whole_sentence():
    assert whole_sentences('She said "no." That matters. And yet it') == [
        'She said "no."',
        "That matters.",
    ]


def test_typography_and_invisible_characters_hide_nothing():
    assert plain("Don\u2019t  ki\u200bll \uff48im") == "Don't kill him"
