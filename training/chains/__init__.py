"""The command that fits the weights in `chains/weights/`. Not part of the wheel."""
