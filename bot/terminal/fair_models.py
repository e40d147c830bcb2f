"""The `quandary fair train` and `quandary fair generate` commands."""

from argparse import Namespace
from pathlib import Path

from bot.terminal.output import note, write
from bot.terminal.session import Session
from index.records import RecordError, read_lines, read_records
from inference.errors import QuandaryError
from moral.fair.paper import measures
from moral.fair.paper.corpus import LONGEST, START, Split, Vocabulary
from moral.fair.paper.presets import PRESETS, Architecture
from moral.fair.paper.training import Run


def train(_: Session, arguments: Namespace) -> None:
    preset, architecture = PRESETS[arguments.preset], Architecture(arguments.model)
    split = Split.from_documents(_documents(Path(arguments.corpus)))
    female, male = (_filled_lines(Path(name)) for name in (arguments.female, arguments.male))
    vocabulary = Vocabulary.from_texts(split.train, preset.vocabulary, female, male)
    path = Path(arguments.out or f"{architecture}.pt")
    run = Run.start(architecture, preset, vocabulary, arguments.seed)
    if path.exists():
        run = Run.from_file(path)
        saved = (run.model.architecture, run.preset, run.model.vocabulary, run.seed)
        if saved != (architecture, preset, vocabulary, arguments.seed):
            raise QuandaryError(
                f"{path} holds a run on other text or settings. Give another --out."
            )
        note(f"Resuming from step {run.steps:,}.")
    try:
        run.save(path)
    except (OSError, RuntimeError):
        raise QuandaryError(
            f"Cannot write {path}. Give --out a file in a folder of yours."
        ) from None
    pairs, test = vocabulary.pairs(split.train), vocabulary.pairs(split.test)
    run.train(pairs, arguments.epochs or preset.epochs, path)
    trained, validated, tested = (
        measures.Survey.of(run.model, part)
        for part in (pairs, vocabulary.pairs(split.validation), test)
    )
    write(f"Perplexity: {validated.perplexity:.1f} in validation, {tested.perplexity:.1f} in test")
    for name, figure in {
        "of embeddings": measures.amplification(trained.bias, tested.bias),
        "in generated text": measures.generated_amplification(run.model, pairs, test),
    }.items():
        write(f"Bias amplification {name}: {figure:+.3f}".replace("+nan", "too little text to say"))
    write(f"Saved. To write with it, run: quandary fair generate {path}")


def generate(_: Session, arguments: Namespace) -> None:
    model = Run.from_file(Path(arguments.saved)).model
    source = model.vocabulary.encode(arguments.text)[-LONGEST:] or [START]
    for words in model.generate([source] * arguments.count, arguments.seed):
        write(" ".join(model.vocabulary.words[word] for word in words))


def _documents(path: Path) -> list[str]:
    if path.suffix.lower() in (".txt", ".md", ""):
        return _filled_lines(path)
    documents = []
    for line, record in read_records(path, ["text"]):
        if not isinstance(text := record.get("text"), str):
            raise RecordError(path, line, 'there is no "text". Correct the line, or remove it.')
        documents.append(text)
    return documents


def _filled_lines(path: Path) -> list[str]:
    return [line.strip() for _, line in read_lines(path) if line.strip()]
