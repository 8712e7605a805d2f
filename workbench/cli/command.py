"""What every subcommand has: help in groups, options from a file, and no option given twice."""

from typing import Any

import click

# The options not named here are the common ones, and come first.
_GROUPS = {
    "Columns": "ignore id group time weight keep keep-ids",
    "Testing": "folds repeats seed split test plain-folds permutations learning-curve as-weka",
    "Tuning and decisions": "threshold step tune one-se cost positive cutoff",
    "Judging": "min max baseline max-drop alpha",
    "Reading": "type missing sheet skip header separator decimal encoding transpose join no-repair",
    "Running": "config jobs cache scheduler all figure help",
}


class Subcommand(click.Command):
    def __init__(self, *arguments: Any, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        if any(each.name == "data" for each in self.params):
            help = "Options from a TOML file, with data for DATA; the command line wins."
            self.params.append(
                click.Option(["--config"], type=click.Path(), metavar="FILE", expose_value=False, help=help)
            )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        values, _, given = self.make_parser(ctx).parse_args(list(args))
        for each in given:  # click would drop the first value in silence
            if isinstance(each, click.Option) and not (each.multiple or each.is_flag) and given.count(each) > 1:
                raise click.BadParameter("give it once.", ctx, each)
        if "config" not in values:
            return super().parse_args(ctx, args)
        from workbench.cli.config import read_config

        ctx.meta["config"] = values["config"]
        words, ctx.default_map = read_config(values["config"], self.params, given)
        try:
            return super().parse_args(ctx, [*words, *args])
        except click.BadParameter as error:
            if isinstance(error.param, click.Option) and error.param not in given:
                error.param_hint = f"{error.param.opts[-1].removeprefix('--')!r} in {values['config']}"
            raise

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        heading_of = {f"--{flag}": heading for heading, flags in _GROUPS.items() for flag in flags.split()}
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in ("Options", *_GROUPS)}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                sections[heading_of.get(max(option.opts, key=len), "Options")].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)
