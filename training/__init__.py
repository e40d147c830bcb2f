"""Commands and text that fit the shipped weights. They are not part of the wheel."""
