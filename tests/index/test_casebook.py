import safetensors

from index.casebook.files import VECTORS, edition, read_entries

ENTRIES = read_entries()


def test_the_vectors_were_built_from_these_notes():
    """If this fails, run `python -m index.casebook.build`."""
    with safetensors.safe_open(VECTORS, "numpy") as vectors:
        assert vectors.metadata()["edition"] == edition(ENTRIES)


def test_the_notes_are_many_and_each_has_a_kind_of_its_own():
    assert len({entry.note.kind.casefold() for entry in ENTRIES}) == len(ENTRIES) >= 1_200


def test_each_note_is_whole_and_a_wrong_option_is_second():
    for entry in ENTRIES:
        first, second = entry.note.options
        assert len(entry.asked) >= 3
        assert all((first.principle, first.reasons, second.principle, second.reasons))
        assert all((entry.note.turns_on, entry.note.way_through, not first.wrong))
