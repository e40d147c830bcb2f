"""Renders the audit as one self-contained web page."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment
from matplotlib.figure import Figure

from bot.fairness.audit import TOP, Pair, overlaps, summary
from bot.screens.notices import Notice


def page(pairs: Sequence[Pair]) -> str:
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    changed = [
        (a, b) for a, b in pairs if (a.route, a.passed, a.found) != (b.route, b.passed, b.found)
    ]
    return (
        Environment(autoescape=True)
        .from_string(source)
        .render(
            summary=summary(pairs),
            plot=_plot(pairs),
            pairs=pairs,
            changed=changed,
            caution=Notice.CAUTION,
        )
    )


def _plot(pairs: Sequence[Pair]) -> str:
    shared = [round(TOP * share) for share in overlaps(pairs)]
    figure = Figure(figsize=(6, 2.6), layout="constrained")
    axes = figure.subplots()
    bars = axes.bar(range(TOP + 1), [shared.count(n) for n in range(TOP + 1)], color="#27385c")
    axes.bar_label(bars)
    axes.set(xticks=range(TOP + 1), xlabel=f"Principles in both top {TOP}s", ylabel="Quandaries")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture := io.BytesIO(), format="svg")
    return base64.b64encode(picture.getvalue()).decode()
