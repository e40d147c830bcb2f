"""The memory of keys, values and genders (K, V, G) from the paper's section 2."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

from moral.fair.region import Gender, fair_region


class Memory(torch.nn.Module):
    values: Tensor
    genders: Tensor

    def __init__(self, entries: int, width: int, neighbours: int) -> None:
        super().__init__()
        self.neighbours = neighbours
        self.keys = torch.nn.Parameter(normalize(torch.randn(entries, width)))
        self.register_buffer("values", torch.zeros(entries, dtype=torch.long))
        self.register_buffer("genders", torch.arange(entries) % len(Gender))

    @torch.no_grad()
    def region(self, states: Tensor) -> Tensor:
        """Return the positions of the entries in the Fair Region of each row of `states`."""

        def nearest(gender: Gender, count: int) -> Tensor:
            (members,) = torch.where(self.genders == gender)
            likeness = states @ self.keys[members].T
            return members[likeness.topk(min(count, len(members))).indices]

        return torch.cat(fair_region(nearest, self.neighbours), dim=1)

    def read(self, states: Tensor, words: torch.nn.Embedding) -> Tensor:
        """Attend over each row's Fair Region, and return the weighted sum of its entries.

        An entry contributes its key plus the embedding of its value.
        """
        region = self.region(states)
        likeness = states @ self.keys.T
        weights = torch.zeros_like(likeness).scatter(
            1, region, likeness.gather(1, region).softmax(1)
        )
        found: Tensor = weights @ (self.keys + words(self.values))
        return found

    @torch.no_grad()
    def write(self, states: Tensor, values: Tensor, genders: Tensor) -> None:
        """Move the nearest key towards each row of `states`, and store its value and gender.

        Rows that share a nearest key move it by their mean, and the last sets its value and gender.
        """
        states = normalize(states)
        written, slots = torch.unique((states @ self.keys.T).argmax(1), return_inverse=True)
        sums = states.new_zeros(len(written), states.shape[1]).index_add(0, slots, states)
        self.keys[written] = normalize(self.keys[written] + sums / slots.bincount()[:, None])
        rows = torch.arange(len(slots), device=slots.device)
        last = torch.zeros_like(written).scatter_reduce(0, slots, rows, "amax")
        self.values[written], self.genders[written] = values[last], genders[last]
