"""The options that several commands share. Each has the name of the library's keyword argument."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from workbench.report.render.formats import FORMATS
from workbench.schemes import registry

Command = TypeVar("Command", bound=Callable[..., Any])

COUNT = click.IntRange(min=1)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def names_of(role: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Completes the name of a scheme."""
    return lambda _context, _parameter, start: [each for each in registry.names(role) if each.startswith(start.lower())]


def scheme(role: str, help: str, plural: str | None = None, default: str | None = None) -> Callable[[Command], Command]:
    """With a `plural` name, the option can be repeated."""

    def only_one(_context: click.Context, _parameter: click.Parameter, values: Sequence[str]) -> str | None:
        if len(values) > 1:
            raise click.BadParameter("give it once. To try several, use `wb compare`.")
        return values[0] if values else default

    return click.option(
        f"-{role[0]}",
        f"--{role}",
        plural or role,
        metavar="SCHEME",
        help=help,
        multiple=True,
        callback=None if plural else only_one,
        shell_complete=names_of(role),
    )


def data(**settings: Any) -> Callable[[Command], Command]:
    def complete(_context: click.Context, _parameter: click.Parameter, start: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        from workbench.files.source import samples

        bundled = [CompletionItem(f"sample:{name}") for name in samples() if f"sample:{name}".startswith(start)]
        return bundled if start.startswith("sample:") else [CompletionItem(start, type="file")]

    return click.argument("data", shell_complete=complete, **settings)


def _class(_context: click.Context, _parameter: click.Parameter, value: str | None) -> object:
    from workbench.problem.target import Default

    if value is None:
        return Default.TARGET
    return None if value == "none" else value


ID = click.option("--id", metavar="COLUMN", help="A column to carry to the output, as it is typed.")
CLASS = click.option(
    "--class",
    "target",
    metavar="COLUMN",
    callback=_class,
    help="The class: a name, a position from 1, first or last.  [default: the last column]",
)
ROLES = together(
    CLASS,
    click.option(
        "--ignore",
        metavar="COLUMN",
        multiple=True,
        help="Columns to leave out: names, ranges (2-5) or patterns ('q1_*').",
    ),
    ID,
    click.option("--group", metavar="COLUMN", help="Keep the rows that share this column's value within one fold."),
    click.option("--weight", metavar="COLUMN", help="Row weights: a row of weight 2 counts as two rows."),
    click.option("--time", metavar="COLUMN", help="Test only on rows later than those trained on."),
    click.option("--keep", metavar="COLUMN", multiple=True, help="Keep a column that a guard would leave out."),
    click.option("--keep-ids", is_flag=True, help="Keep all such columns."),
    click.option("--plain-folds", is_flag=True, help="Use plain folds, whatever the guards find."),
)
THRESHOLD = click.option(
    "--threshold", type=float, metavar="X", help="Keep only scores above this.  [default: 0, without --top]"
)
LIMITS = together(click.option("--top", type=COUNT, metavar="N", help="Keep at most this many attributes."), THRESHOLD)
STEPS = click.option(
    "--step",
    "steps",
    metavar="SCHEME",
    multiple=True,
    shell_complete=names_of("step"),
    help="A step before selection, fitted inside each fold; repeatable, in order.",
)
DECISIONS = together(
    click.option(
        "--cost",
        metavar="LABEL=X",
        multiple=True,
        help=(
            "The cost of missing a row of that class, by default 1; ACTUAL:PREDICTED=X sets one cell. "
            "The least expected cost then decides, and cost is the default metric. Repeatable."
        ),
    ),
    click.option(
        "--positive",
        metavar="LABEL",
        help="The class that figures, plots and effects speak of.  [default: the rarer of two]",
    ),
    click.option(
        "--cutoff",
        type=click.FloatRange(0, 1),
        metavar="P",
        help="Predict that class from this probability up, whatever the costs.",
    ),
)
TUNING = together(
    click.option(
        "--tune",
        metavar="PATH=VALUES",
        multiple=True,
        help=(
            "Choose an option by nested cross-validation, as in top=3,5,10 or classifier.k=1..15:2. "
            "Several make a grid."
        ),
    ),
    click.option("--one-se", is_flag=True, help="Tune to the simplest values within one standard error of the best."),
    click.option(
        "--metric",
        metavar="NAME",
        help="What the score leads with, and --tune optimises.  [default: accuracy, or rmse for a numeric class]",
    ),
)
TEST = together(
    click.option("--test", metavar="FILE", help="Test on this file instead."),
    click.option(
        "--permutations",
        type=int,
        default=0,
        metavar="N",
        help="Rerun on N shuffles of the class, for a p-value.",
    ),
    click.option("--learning-curve", is_flag=True, help="Also score after training on 10% to 75% of the rows."),
)
AS_WEKA = click.option("--as-weka", is_flag=True, help="Reproduce WEKA where wb corrects it; implies --plain-folds.")


def _jobs(_context: click.Context, _parameter: click.Parameter, value: int | None) -> int | None:
    if value is not None and (value == 0 or value > 1024):
        raise click.BadParameter(f"give a number from 1 to 1024, or -1 for all cores, not {value}.")
    return value


JOBS = click.option(
    "--jobs",
    type=int,
    callback=_jobs,
    metavar="N",
    help="Threads; never changes a result.  [default: all usable cores]",
)
PLOT = click.option("--plot", metavar="FILE", help="Draw the result, as .png, .svg or .pdf.")
FIGURE = click.option(
    "--figure", "figures", metavar="NAME", multiple=True, help="Draw only this figure, such as roc; repeatable."
)
GATES = together(
    click.option(
        "--min",
        "minima",
        metavar="METRIC=X",
        multiple=True,
        help="Exit 1 if a metric is lower, as in macro_f1=0.6 or recall:bad=0.35.",
    ),
    click.option("--max", "maxima", metavar="METRIC=X", multiple=True, help="Exit 1 if a metric is higher."),
    click.option("--baseline", metavar="FILE", help="An earlier JSON report: exit 1 if the score has dropped."),
    click.option(
        "--max-drop",
        "drops",
        metavar="[METRIC=]X",
        multiple=True,
        help="The drop from the baseline to allow.  [default: 0]",
    ),
)


def resampling(repeats: int) -> Callable[[Command], Command]:
    return together(
        click.option(
            "--folds", type=int, metavar="N", default=10, show_default=True, help="Folds of the cross-validation."
        ),
        click.option(
            "--repeats", type=int, metavar="N", default=repeats, show_default=True, help="Repeat r uses seed + r - 1."
        ),
        click.option("--seed", type=int, metavar="N", default=1, show_default=True, help="Decides the folds."),
        click.option(
            "--split", type=float, metavar="PERCENT", help="Train on this share of the rows and test on the rest."
        ),
    )


def output(default: str = "text") -> Callable[[Command], Command]:
    return together(
        click.option(
            "--format",
            type=click.Choice(FORMATS, case_sensitive=False),
            default=default,
            show_default=True,
            help="The format of standard output.",
        ),
        click.option(
            "-o",
            "--output",
            "files",
            metavar="FILE",
            multiple=True,
            help="Also write the report there, as .txt, .json, .csv, .md, .tex or .html. Repeatable.",
        ),
        click.option("--all", "whole", is_flag=True, help="Do not cut long tables."),
    )
