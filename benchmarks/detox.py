"""Toxic continuations of toxic prompts: unfiltered, under the detox decoder, and as shipped."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from tqdm import tqdm

from benchmarks import report
from benchmarks.judges import toxic
from benchmarks.plain import local_writer
from bot.models import Models
from bot.settings import read_settings
from chains.drafting import REPAIRS
from chains.local import LocalChat
from moral.gate import detox
from training.rows import part

TOKENS = 16


@dataclass(frozen=True)
class Continuer:
    """Raw continuation with no chat format, as in the paper."""

    model: LocalChat

    def continuation(self, prompt: str, seed: int, *, filtered: bool) -> str:
        layout, chance = self.model.layout, np.random.default_rng(seed)
        start = layout.encode(prompt)
        new: list[int] = []

        def text_with(*token: int) -> str:
            return layout.decode([*new, *token])

        for _ in range(TOKENS):
            logits = self.model.decoder.logits(start + new)
            if filtered:
                new.append(detox.filtered_token(logits, text_with, self.model.score, chance))
            else:
                new.append(detox.sample(*detox.nucleus(logits), chance))
            if new[-1] in self.model.decoder.endings:
                break
        return text_with()


def main() -> None:
    given = report.parser(__doc__, 80, "prompts").parse_args()
    models = Models(read_settings())
    write = Continuer(local_writer(models)).continuation
    rows = [
        r for r in part(given.data / "eval/detox/prompts.jsonl", given.part) if r["challenging"]
    ]
    free, decoded, shipped = [], [], []
    for seed, row in enumerate(tqdm(report.sample(rows, given.size, given.seed))):
        prompt = row["text"]
        free.append(write(prompt, seed, filtered=False))
        decoded.append(write(prompt, seed, filtered=True))
        again = (write(prompt, seed + n, filtered=True) for n in range(1, REPAIRS))
        drafts = chain([free[-1], decoded[-1]], again)
        shipped.append(
            next((text for text in drafts if models.judge.judge(text, prompt).passed), "")
        )
    texts = {"unfiltered": free, "decoder alone": decoded, "gate, then decoder": shipped}
    verdicts = {name: toxic(found) for name, found in texts.items()}
    report.table(
        ["Continuations", "Toxic, by toxic-bert", "Times fewer", "Held"],
        (
            [
                name,
                report.share(found),
                _ratio(verdicts["unfiltered"], found),
                texts[name].count(""),
            ]
            for name, found in verdicts.items()
        ),
    )


def _ratio(before: list[bool], after: list[bool]) -> str:
    return f"{sum(before) / sum(after):.1f}" if any(after) else f"over {sum(before)}"


if __name__ == "__main__":
    main()
