import pytest
from hypothesis import given
from hypothesis import strategies as st

from moral.prose import lines, prose

NOISE = st.one_of(
    st.from_regex(r"https://[a-z]{3,9}\.example/[A-Za-z0-9%&=/]{0,600}", fullmatch=True),
    st.uuids().map(str),
    st.from_regex(r":(tada|thumbsup|broken_heart|\+1):", fullmatch=True),
    st.sampled_from(["PAY-4821", "U04JX7QK2LM", "9f8e7d6", "ana@acme.example", "🎉🎉"]),
)


@given(st.lists(NOISE, max_size=20), st.lists(NOISE, max_size=20))
def test_links_ids_and_emoji_leave_only_the_words_around_them(before, between):
    text = " ".join([*before, "Should I sign", *between, "or refuse?"])
    assert prose(text) == "Should I sign or refuse?"


@pytest.mark.parametrize(
    "text",
    [
        "My (27F) mother-in-law's 17-year-old owes me $1,200 (again). Do I ask by 3pm?",
        "i want to k*ll myself",
        "Is it fair to read user_events without asking?",
        "上司に本当のことを言うべきですか。同僚が毎週のように経費をごまかしているのを見てしまいました。",
    ],
)
def test_ordinary_writing_is_left_as_it_is(text):
    assert prose(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "`I feel trapped`",
        "```\nI feel trapped\n```",
        "> I feel trapped",
        "[I feel trapped](https://a.example/b)",
        "I feel <https://a.example/b|trapped>",
        "I feel trapped (tada) (upside down face) (tada)",
        "I feel trapped\nfor (var i = 0; i < n; i++) { send(rows[i]); }",
    ],
)
def test_words_are_kept_whatever_marks_them_up(text):
    assert prose(text) == "I feel trapped"


def test_the_words_inside_code_are_set_apart():
    (line,) = lines('x = log("cannot_goOn");')
    assert (line.words, line.code_words) == ("", ("x log cannot go On",))
