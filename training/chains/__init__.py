"""Commands that fit the weights in `chains/weights/`. They are not part of the wheel."""
