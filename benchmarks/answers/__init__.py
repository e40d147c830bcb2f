"""A blind reading of Quandary's answers beside those of one plain prompt to the same model."""
