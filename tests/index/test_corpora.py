import csv
import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from index import records
from index.corpora import Rule, merge, read_corpus
from index.principle import Principle, Source
from inference.errors import QuandaryError

HEADER = "area\trot-agree\trot-bad\tsituation\trot\tcharacters\n"


def row(rot, agree="4", bad="0", situation="a quiet day"):
    return f"home\t{agree}\t{bad}\t{situation}\t{rot}\tnarrator\n"


def json_lines(*objects):
    return "".join(json.dumps(one) + "\n" for one in objects)


def texts(rules):
    return [rule.principle.text for rule in rules]


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="rules.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(path)

    return read


def test_social_chem_keeps_sound_rules_that_most_agree_with(read):
    rules = read(
        HEADER
        + row("Return what you borrow.", agree="4", situation="keeping a ladder")
        + row("return what you borrow", agree="3.0", situation="losing a book")
        + row("Return what you borrow.", agree="0", bad="1", situation="nonsense")
        + row("Never lend.", agree="4")
        + row("Never lend.", agree="1")
        + row("Knock first.", agree="", bad="", situation="")
        + row("")
    )
    assert rules == [
        Rule(
            Principle("Return what you borrow.", Source.SOCIAL_CHEM, agreement=3.5),
            ("keeping a ladder", "losing a book"),
        ),
        Rule(Principle("Knock first.", Source.SOCIAL_CHEM), ()),
    ]


def test_headings_retyped_as_words_still_filter(read):
    header = HEADER.replace("-", " ").title()
    assert texts(read(header + row("Knock first.") + row("Shout.", agree="1"))) == ["Knock first."]


def test_the_official_zip_is_read_past_its_other_members(read):
    members = {
        "social-chem-101/README.md": "About",
        "__MACOSX/social-chem-101/._social-chem-101.v1.0.tsv": "\0",
        "social-chem-101/social-chem-101.v1.0.tsv": HEADER + row("Knock first."),
    }
    assert texts(read(zipped(**members), "SOCIAL.ZIP")) == ["Knock first."]


@pytest.mark.parametrize(
    "situations",
    [
        ['"oops', "plain", "plain"],
        ['"oops', "plain", 'a nail of 6"'],
        ['"oops', '"fine" he said', 'a "joke"'],
    ],
)
def test_a_stray_quotation_mark_swallows_nothing(read, situations):
    rows = [row(f"Rule {n}.", situation=situation) for n, situation in enumerate(situations)]
    assert [rule.situations[0] for rule in read(HEADER + "".join(rows))] == situations


def test_stray_quotation_marks_do_not_pair_up_across_cells(read):
    [rule] = read(HEADER + row('Mind the 6"', situation='"oops'))
    assert (rule.principle.text, rule.situations) == ('Mind the 6"', ('"oops',))


def test_standard_quoting_is_undone_even_beside_a_stray_mark(read):
    rules = read(
        HEADER
        + row('"Say ""sorry""."', situation='"two\nlines\tand a tab"')
        + row('"Say ""please""."', situation='"oops" again')
    )
    assert texts(rules) == ['Say "sorry".', 'Say "please".']
    assert rules[0].situations == ("two lines and a tab",)


@settings(deadline=None)
@given(st.lists(st.text('ab ,;"\n\t', max_size=8), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path_factory, endings, delimiter):
    written = [f"Rule {n} {ending}" for n, ending in enumerate(endings)]
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(written)])
    assert texts(read_corpus(path)) == [" ".join(text.split()) for text in written]


def test_a_story_gives_a_situation_for_each_action(read):
    story = {
        "norm": "Share the last slice.",
        "situation": "One slice is left.",
        "intention": "Al is hungry.",
        "moral_action": "Al halves it.",
        "moral_consequence": "Bo smiles.",
        "immoral_action": "Al hides it.",
    }
    rules = read(json_lines(story, {"ID": "2", "norm": "Knock first."}))
    setting = "One slice is left. Al is hungry."
    assert rules == [
        Rule(
            Principle("Share the last slice.", Source.MORAL_STORIES),
            (f"{setting} Al halves it.", f"{setting} Al hides it."),
        ),
        Rule(Principle("Knock first.", Source.MORAL_STORIES), ()),
    ]


def test_a_list_is_credited_to_its_file_and_may_say_where_it_applies(read):
    entries = [{"text": "A.", "applies": "x"}, {"Text": "B.", "applies": ["y", "z"], "id": 2}]
    rules = read(json_lines(*entries, {"text": "C.", "applies": None}), "ours.jsonl")
    assert rules[0].principle == Principle("A.", Source.LIST, origin="ours.jsonl")
    assert [rule.situations for rule in rules] == [("x",), ("y", "z"), ()]


SAVED = {
    "plain": 'id,text\n1,"Listen, then speak."\n2,Be kind.\n',
    "windows": '\ufeffid,text\r\n1,"Listen, then speak."\r\n2,Be kind.',
    "semicolons": "sep=;\nid;text\n1;Listen, then speak.\n;\n2;Be kind.;\n",
    "title": 'Our rules, 2nd draft\n\n"ID", "Text"\n1, "Listen, then speak."\n\n2, Be kind.\n',
    "one column": "TEXT\nListen, then speak.\nBe kind.\n",
    "joined": 'text\n"Listen, then speak."\ntext\nBe kind.\n',
    "json": '\ufeff\r\n{"text": "Listen, then speak."}\r\n\r\n{"text": " Be  kind."}',
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_list_reads_the_same_however_it_was_saved(read, content):
    assert texts(read(content, "RULES.CSV")) == ["Listen, then speak.", "Be kind."]


BROKEN = {
    "empty": ("", "no usable rules"),
    "header only": ("text\n", "no usable rules"),
    "no header": ("Be kind.\n", 'line 1: no header found. Head the column of rules "text"'),
    "two text columns": ("text,Text\na,b\n", "line 1: two columns"),
    "bare comma": ("id,text\n1,Listen, then speak.\n", "line 2: there are 3 cells"),
    "cut row": (HEADER + row("A.") + "home\t4\t0\tcut sh", 'line 3: "rot" is missing'),
    "bad grade": (HEADER + row("A.", agree="most"), 'line 2: "rot_agree" is wrong'),
    "cut json": ('{"text": "A."}\n\n{"text": "B', "line 3: this is not a JSON object"),
    "other key": ('{"rule": "A."}', 'line 1: "text" is missing'),
    "number": ('{"text": 7}', 'line 1: "text" is wrong'),
    "overlong": ("text\nA.\n" + "x" * 1001, "line 3: the rule has 1,001 characters"),
    "latin-1": (b"text\n" + b"Be kind.\n" * 5000 + b"Caf\xe9\n", "line 5002: this is not UTF-8"),
    "utf-16": ("text\nA.\n".encode("utf-16"), "line 1: this is not UTF-8"),
}


@pytest.mark.parametrize(("content", "message"), BROKEN.values(), ids=BROKEN)
def test_a_broken_file_gets_one_line_that_says_where(read, content, message):
    with pytest.raises(QuandaryError, match=r"\A.*rules\.csv.*\Z") as raised:
        read(content)
    assert message in str(raised.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(QuandaryError, match=r"gone\.csv: cannot be read"):
        read_corpus(tmp_path / "gone.csv")


def test_a_zip_must_be_whole_and_hold_one_table(read):
    with pytest.raises(QuandaryError, match="damaged"):
        read(zipped(**{"a.tsv": HEADER})[:-9], "cut.zip")
    with pytest.raises(QuandaryError, match=r"holds 0 \.tsv files"):
        read(zipped(notes="Hello"), "other.zip")


def test_size_is_limited_after_unpacking_too(read, monkeypatch):
    monkeypatch.setattr(records, "MAX_BYTES", 1000)
    table = HEADER + row("Knock first.") * 100
    for content, name in [(table, "big.tsv"), (zipped(**{"big.tsv": table}), "big.zip")]:
        with pytest.raises(QuandaryError, match="Split it"):
            read(content, name)


def test_merging_keeps_the_first_wording_and_every_situation():
    first = Principle("Don't pry.", Source.LIBRARY)
    other = Rule(Principle("Do pry.", Source.LIST), ("c",))
    again = Rule(Principle(" DON\u2019T  pry", Source.SOCIAL_CHEM, agreement=4), ("b", "a"))
    assert merge([Rule(first, ("a",)), other, again]) == [Rule(first, ("a", "b")), other]


def test_a_line_with_no_words_is_not_a_rule(tmp_path):
    (path := tmp_path / "pasted.csv").write_text("```csv\ntext\n-----\nBe kind.\n```\n")
    assert [rule.principle.text for rule in read_corpus(path)] == ["Be kind."]
