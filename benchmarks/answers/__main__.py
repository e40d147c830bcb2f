"""Quandary's answers beside one plain prompt's, read blind. It uses the index in QUANDARY_HOME."""

from pathlib import Path

from benchmarks import report
from benchmarks.answers.figures import print_figures
from benchmarks.answers.questions import questions
from benchmarks.answers.reading import READINGS, kept_readings
from benchmarks.answers.results import Result
from benchmarks.answers.runs import kept_trials, run_missing
from benchmarks.answers.sheet import write_sheet
from benchmarks.answers.trials import QuandaryTrial, Trial, plain_trial, quandary_trial
from benchmarks.plain import local_writer
from bot.models import Models
from bot.settings import read_settings


def main() -> None:
    options = report.parser(__doc__, 9, "questions, up to 60, of which a third are letters")
    options.add_argument(
        "--run",
        type=Path,
        default=Path("build/answers"),
        help="a run's folder, which holds letters and must not be committed (default: %(default)s)",
    )
    options.add_argument("--only", choices=["quandary", "plain"], help="run one of the methods")
    given = options.parse_args()
    given.run.mkdir(parents=True, exist_ok=True)
    asked = questions(given.data, given.part, given.size, given.seed)
    models = Models(read_settings())
    our_file, plain_file = given.run / "quandary.jsonl", given.run / "plain.jsonl"
    if given.only != "plain":
        run_missing(our_file, asked, lambda question: quandary_trial(models.adviser, question))
    if given.only != "quandary":
        run_missing(plain_file, asked, lambda question: plain_trial(local_writer(models), question))

    ours, plain = kept_trials(our_file, QuandaryTrial), kept_trials(plain_file, Trial)
    readings = kept_readings()
    results = [
        Result(question, ours[question.text], plain[question.text], given.seed, readings)
        for question in asked
        if question.text in ours and question.text in plain
    ]
    print(f"{len(results)} of {len(asked)} questions have both answers.")
    if results:
        print_figures(results)
    unread = [item for result in results for item in result.unread()]
    write_sheet(sheet := given.run / "sheet.jsonl", unread)
    if unread:
        print(f"\n{len(unread)} items are unread. Add readings of {sheet} to {READINGS}.")


if __name__ == "__main__":
    main()
