"""The language models of the Fair Region paper, and their training."""
