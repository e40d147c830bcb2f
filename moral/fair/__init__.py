"""The Fair Region, and the language models of the paper that defines it. See `docs/fairness.md`."""
