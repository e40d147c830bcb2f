"""The Seq2Seq model: plain, with attention or with a Fair Region (paper sections 3 and 5.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from moral.fair.paper.corpus import END, LONGEST, PAD, START, UNKNOWN, Pair, Vocabulary
from moral.fair.paper.memory import Memory
from moral.fair.paper.presets import Architecture, Preset


@dataclass(frozen=True)
class Reading:
    """The result of a forward pass, with a row for each target word and none for padding."""

    given: Tensor  # the previous word, which is the decoder's input
    wanted: Tensor
    states: Tensor  # the decoder's hidden states
    outputs: Tensor  # what the next word is predicted from: h_fair, with a Fair Region


class Seq2Seq(nn.Module):
    """An LSTM encoder and decoder that predict a sentence from the one before it.

    The decoder is unidirectional. A bidirectional one would see the word that it must predict.
    """

    genders: Tensor

    def __init__(self, architecture: Architecture, preset: Preset, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.architecture, self.vocabulary = architecture, vocabulary
        width, layers = preset.width, preset.layers
        self.register_buffer("genders", torch.tensor(vocabulary.genders))
        self.words = nn.Embedding(len(vocabulary.words), width, PAD)
        nn.init.normal_(self.words.weight, std=0.3)
        self.dropout = nn.Dropout(preset.dropout)
        self.encoder = nn.LSTM(width, width, layers, batch_first=True, bidirectional=True)
        self.decoder = nn.LSTM(width, width, layers, batch_first=True)
        self.mix = nn.Linear(width * (1 if architecture is Architecture.SEQ2SEQ else 2), width)
        self.level = nn.LayerNorm(width, elementwise_affine=False)  # keeps tanh from saturating
        self.predict = nn.Linear(width, len(vocabulary.words))
        if architecture is Architecture.ATTENTION:  # additive, after Bahdanau et al.
            self.query, self.key = nn.Linear(width, width // 4), nn.Linear(width, width // 4)
            self.energy = nn.Linear(width // 4, 1)
        for weight in self.parameters() if preset.spread else ():
            nn.init.uniform_(weight, -(preset.spread or 0), preset.spread or 0)
        fair = architecture is Architecture.FAIR_REGION
        self.memory = Memory(preset.entries, width, preset.neighbours) if fair else None

    def read(self, pairs: Sequence[Pair]) -> Reading:
        """Run a forward pass, giving the decoder the true previous word at each step."""
        encoded, present, state = self._encode([source for source, _ in pairs])
        given = self._padded([[START, *target] for _, target in pairs])
        wanted = self._padded([[*target, END] for _, target in pairs])
        states, _ = self.decoder(self.dropout(self.words(given)), state)
        real = wanted != PAD
        outputs = self._outputs(self.dropout(states), real, encoded, present)
        return Reading(given[real], wanted[real], states[real], outputs)

    def loss(self, reading: Reading) -> Tensor:
        return cross_entropy(self.predict(reading.outputs), reading.wanted)

    def remember(self, reading: Reading) -> None:
        """Write the decoder's states and their target words to the memory, if there is one."""
        if self.memory:
            self.memory.write(reading.states, reading.wanted, self.genders[reading.wanted])

    @torch.no_grad()
    def generate(self, sources: Sequence[list[int]], seed: int = 0) -> list[list[int]]:
        """Generate a sentence to follow each source.

        Words are sampled, because greedy decoding gives nearly the same sentence for any source.
        """
        chance = torch.Generator(self.genders.device).manual_seed(seed)
        encoded, present, state = self._encode(sources)
        words = [self._padded([[START]] * len(sources))]
        for _ in range(LONGEST):
            states, state = self.decoder(self.words(words[-1]), state)
            logits = self.predict(self._outputs(states, words[-1] != PAD, encoded, present))
            logits[:, [PAD, UNKNOWN, START]] = -torch.inf
            words.append(torch.multinomial(logits.softmax(1), 1, generator=chance))
        rows = ([*row, END] for row in torch.cat(words[1:], dim=1).tolist())
        return [row[: row.index(END)] for row in rows]

    def _encode(self, sources: Sequence[list[int]]) -> tuple[Tensor, Tensor, tuple[Tensor, ...]]:
        """Return the encoder's outputs, a mask of the real words, and its final state.

        The forward and backward directions are summed.
        """
        words, lengths = self._padded(sources), torch.tensor(list(map(len, sources)))
        embedded = self.dropout(self.words(words))
        packed = pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
        states, last = self.encoder(packed)
        forward, backward = pad_packed_sequence(states, batch_first=True)[0].chunk(2, dim=2)
        return forward + backward, words != PAD, tuple(part[::2] + part[1::2] for part in last)

    def _outputs(self, states: Tensor, real: Tensor, encoded: Tensor, present: Tensor) -> Tensor:
        parts = [states[real]]
        if self.memory:
            parts.append(self.memory.read(parts[0], self.words))
        elif self.architecture is Architecture.ATTENTION:
            both = self.query(states)[:, :, None] + self.key(encoded)[:, None]
            energies = self.energy(both.tanh())[..., 0].masked_fill(~present[:, None], -torch.inf)
            parts.append((energies.softmax(2) @ encoded)[real])
        return torch.tanh(self.level(self.mix(torch.cat(parts, dim=1))))

    def _padded(self, rows: Sequence[list[int]]) -> Tensor:
        return pad_sequence(list(map(torch.tensor, rows)), batch_first=True).to(self.genders.device)
