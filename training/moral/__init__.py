"""Commands that fit the weights in `moral/weights/`. Not part of the wheel."""
