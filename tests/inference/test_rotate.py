import numpy as np
import torch

from inference.quantise import round_blocks
from inference.rotate import rotate_weights, rotation


def test_rounded_and_rotated_weights_give_the_same_product_despite_an_outlier():
    chance = np.random.default_rng(0)
    weights = chance.normal(size=(600, 256)).astype(np.float32)
    row = chance.normal(size=256).astype(np.float32)
    row[7] = 300
    blocks = round_blocks(torch.from_numpy(weights).unflatten(1, (-1, 128)))
    levels, steps = rotate_weights(*(part.numpy() for part in blocks))
    rotated = (row.reshape(-1, 128) @ rotation(128)).ravel()
    exact = weights @ row
    assert np.abs(rotated).max() < 30
    assert np.linalg.norm(rotated @ levels * steps - exact) < 0.02 * np.linalg.norm(exact)
