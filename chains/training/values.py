"""Fit the classifier that finds a principle's value: `python -m chains.training.values`."""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression

from chains.values import read_values
from chains.weights import VALUES
from moral.training.direction import base_encoder
from moral.training.rows import read

if __name__ == "__main__":
    keys = [*(value.key for value in read_values()), "none"]
    rows = read(Path(__file__).with_suffix(".tsv"))
    vectors = base_encoder().encode([row["rule"] for row in rows])
    found = LogisticRegression(C=50, max_iter=500)
    found.fit(vectors, [keys.index(row["key"]) for row in rows])
    weights = {"axes": found.coef_, "intercepts": found.intercept_}
    save_file({name: np.ascontiguousarray(w, np.float32) for name, w in weights.items()}, VALUES)
