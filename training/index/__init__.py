"""The command that fits the weights in `index/policy/`. Not part of the wheel."""
