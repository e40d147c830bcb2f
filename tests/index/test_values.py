from index.library.values import VALUES, Value, Values
from tests.toys import BagEncoder

ALL = [Value.model_validate_json(line) for line in VALUES.read_bytes().splitlines()]


def test_no_name_belongs_to_two_values():
    names = [name for value in ALL for name in value.names]
    assert len(set(names)) == len(names)


def test_a_value_is_found_by_its_name_and_an_unknown_phrase_finds_none():
    values, (loyalty,) = Values(BagEncoder()), [value for value in ALL if "loyalty" in value.names]
    assert values.principle("Loyalty").text == loyalty.text
    assert values.principle("beekeeping lore") is None
