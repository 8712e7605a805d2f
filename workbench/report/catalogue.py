"""The report of `wb list`, made from the schemes' own declarations."""

import inspect
import re
from collections.abc import Sequence
from typing import Any

from workbench.report.document import Block, Report, Table
from workbench.runtime.errors import UsageError, did_you_mean
from workbench.schemes import registry
from workbench.schemes.grammar import spell
from workbench.schemes.nearest import lacking
from workbench.schemes.options import Option, Scheme

_HEADINGS = {
    "step": "Steps (--step)",
    "evaluator": "Evaluators (-e)",
    "search": "Searches (-s)",
    "classifier": "Classifiers (-c)",
}


class _Unlisted(registry.Entry):
    """What `python:class=` names, with that spelling as its path."""

    def load(self) -> Any:
        return Scheme.parse(self.path)


class CatalogueReport(Report):
    """Every scheme in a line, or those of one name in full."""

    def __init__(self, name: str | None = None) -> None:
        self.name, self.title = name, name or "Schemes"
        self.entries: Sequence[registry.Entry]
        if name is None:
            self.entries = registry.entries()
        elif name.startswith(f"{registry.PYTHON}:"):
            scheme = Scheme.parse(name)
            self.entries = [_Unlisted(scheme.role, scheme.name, name)]
        else:
            self.entries = registry.matching(name.rpartition(".")[2])
        if not self.entries and (advice := lacking(str(name))):
            raise UsageError(advice)
        if not self.entries:
            raise UsageError(
                f"There is no scheme {name!r}.{did_you_mean(str(name), registry.names('scheme'))} `wb list` "
                "shows them all."
            )

    def json(self) -> dict[str, Any]:
        return {"schemes": [_entry_json(entry) for entry in self.entries]}

    def blocks(self) -> list[Block]:
        if self.name:
            return [block for entry in self.entries for block in describe(entry)]
        tables = [
            Table(
                title,
                ("name", "class", "what it does"),
                [(each.name, _classes(each), _help(each)[0]) for each in self.entries if each.role == role],
            )
            for role, title in _HEADINGS.items()
            if any(each.role == role for each in self.entries)
        ]
        return [*tables, "`wb list NAME` shows a scheme's options. Set them as in -c knn:k=5,weighting=inverse."]

    def sheet(self) -> Table:
        if not self.name:
            return Table(
                "",
                ("kind", "name", "class", "summary"),
                [(each.role, each.name, _classes(each), _help(each)[0]) for each in self.entries],
            )
        rows = [(entry.role, *_option_row(each)) for entry in self.entries for each in entry.load().options().values()]
        return Table("", ("kind", "option", "default", "meaning"), rows)


def describe(entry: registry.Entry) -> list[Block]:
    summary, *paragraphs = _help(entry)
    aliases = f", also {' and '.join(entry.aliases)}" if entry.aliases else ""
    heading = f"{entry.name} ({entry.role}{aliases}): {summary}"
    rows = [_option_row(each) for each in entry.load().options().values()]
    takes = [] if entry.role == "search" else [f"Class: {_classes(entry)}."]
    return [
        heading,
        *paragraphs,
        *takes,
        Table("", ("option", "default", "meaning"), rows) if rows else "It has no options.",
    ]


def _help(entry: registry.Entry) -> list[str]:
    """The docstring's paragraphs. A line that cites a paper starts one."""
    text = re.sub(r"\n(?=[^\n.]* \(\d{4}\), )", "\n\n", inspect.cleandoc(entry.load().__doc__ or ""))
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]


def _classes(entry: registry.Entry) -> str:
    accepts = entry.load().accepts
    if accepts.nominal_class and accepts.numeric_class:
        return "any"
    return "nominal" if accepts.nominal_class else "numeric"


def _option_row(option: Option) -> tuple[str, str, str]:
    values = "" if option.type in (bool, str, object) else f" Takes {option.expects}."
    under_weka = "" if option.as_weka is None else f" --as-weka sets it to {spell(option.as_weka)}."
    return option.name, spell(option.convert(option.default)), option.help + values + under_weka


def _entry_json(entry: registry.Entry) -> dict[str, Any]:
    scheme = Scheme.parse(entry.load())
    defaults = scheme.to_json()
    options = [
        {"name": name, "default": defaults[name], "takes": each.expects, "help": each.help}
        for name, each in scheme.options().items()
    ]
    return {
        "name": entry.name,
        "kind": entry.role,
        "aliases": entry.aliases,
        "class": _classes(entry),
        "help": "\n".join(_help(entry)),
        "options": options,
    }
