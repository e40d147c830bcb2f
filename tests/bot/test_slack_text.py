import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.slack.payloads import Install, read
from bot.slack.text import decode, escape, split

TRICKY = st.lists(
    st.sampled_from(["&", "<", ">", "&amp;", "&lt;", "<!here>", " ", "\n", "word", "😀", "é"])
).map("".join)


@given(TRICKY)
def test_escaped_text_has_no_markup_and_decodes_to_what_it_was(text):
    assert not set("<>") & set(escape(text))
    assert decode(escape(text)) == text.strip()


@given(TRICKY, st.integers(5, 30))
def test_splitting_keeps_every_character_and_cuts_no_entity(text, limit):
    pieces = split(text, limit)
    assert all(0 < len(piece.encode("utf-16-le")) <= 2 * limit for piece in pieces)
    assert "".join(map(html.unescape, pieces)) == text


def test_splitting_prefers_a_space():
    assert split("one two three", 9) == ["one two ", "three"]


@pytest.mark.parametrize(
    ("typed", "read_as"),
    [
        ("<@UBOT> should I tell <@UBOB|bob>?", "should I tell someone?"),
        ("<!channel> in <#C1|sales> or <#C2>", "@channel in #sales or a channel"),
        ("see <https://a.example|this> and <https://b.example>", "see this and https://b.example"),
        ("at 10:30:15 :broken_heart:", "at 10:30:15 (broken heart)"),
    ],
)
def test_what_a_person_typed_is_read_as_plain_words(typed, read_as):
    assert decode(typed, bot="UBOT") == read_as


@pytest.mark.parametrize(
    ("origin", "outsider"),
    [
        ({"team": "T1"}, False),
        ({"team": "T1", "user_team": "T2"}, True),
        ({"team": "T1", "files": [{"user_team": "T2"}]}, True),
        ({}, True),
    ],
)
def test_in_a_shared_channel_only_a_known_member_is_an_insider(origin, outsider):
    event = {"type": "app_mention", "user": "U1", "channel": "C1", "ts": "1.0", "text": "x"}
    said = read({"is_ext_shared_channel": True, "event": event | origin}, Install("T1", "UBOT"))
    assert said.event.place.outsider is outsider
