"""Reports as Markdown, as for a CI job's summary."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.report.document import Block, Cell, Report, is_best, text_of

_MARKUP = re.compile(
    r"""
      [\\`*\[\]<>|&~$@]
    | (?<![^\W_])_ | _(?![^\W_])    # an underscore, unless it is inside a word
    | :(?=//) | (?<=www)\.          # what GitHub would make a link of
    | :(?=\w+:)                     # or an emoji
    """,
    re.VERBOSE,
)
_LIST_OR_HEADING = re.compile(r"^(\d*)([-+#=.)])")


def render(report: Report) -> str:
    return render_blocks(report.blocks_with(report.warnings))


def render_blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(paragraph for block in blocks for paragraph in _paragraphs(block)) + "\n"


def _paragraphs(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield _LIST_OR_HEADING.sub(r"\1\\\2", _escaped(block.strip()))
        return
    table = block.without_bars()
    if table.title:
        yield f"### {_escaped(table.title)}"
    if table.header:
        rule = ("---:" if table.is_numeric(i) else "---" for i in range(len(table.header)))
        rows = (_row(map(_escaped, row)) for row in table.rows)
        yield "\n".join([_row(map(_escaped, table.header)), _row(rule), *rows])
    else:
        yield "\n".join("    " + text_of(row[0]) for row in table.rows)
    if table.note:
        yield from _paragraphs(table.note)


def _row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _escaped(cell: Cell) -> str:
    text = _MARKUP.sub(r"\\\g<0>", text_of(cell))
    return f"**{text}**" if is_best(cell) else text
