"""Reports as Markdown, for a CI job's summary, and as LaTeX that needs no package, for `\\input`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from workbench.report.document import Block, Cell, text_of

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "×": r"$\times$",
    "−": "$-$",
    "√": r"$\surd$",
    **{sign: "\\" + sign for sign in "&%$#_{}"},
    **dict.fromkeys("▁▂▃▄▅▆▇█", ""),
}


def render_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in _markdown(block)) + "\n"


def render_latex(blocks: Sequence[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in _latex(block)) + "\n"


def markdown_text(cell: Cell) -> str:
    signs = r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\."
    return re.sub(signs, r"\\\g<0>", text_of(cell))


def latex_text(cell: Cell) -> str:
    return re.sub(r"-(?=-)", "-{}", text_of(cell).translate(str.maketrans(_LATEX)))


def _markdown(block: Block) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(cells) + " |"

    if isinstance(block, str):
        yield re.sub(r"^(\d*)([-+#=.)])", r"\1\\\2", markdown_text(block.strip()))
        return
    table = block.without_bars()
    if table.title:
        yield f"### {markdown_text(table.title)}"
    if table.header:
        rule = ("---:" if table.is_numeric(i) else "---" for i in range(len(table.header)))
        rows = (line(map(markdown_text, row)) for row in table.rows)
        yield "\n".join([line(map(markdown_text, table.header)), line(rule), *rows])
    else:
        yield "\n".join("    " + text_of(row[0]) for row in table.rows)
    if table.note:
        yield from _markdown(table.note)


def _latex(block: Block) -> Iterator[str]:
    if isinstance(block, str):
        yield "% " + text_of(block)
        return
    table = block.without_bars()
    columns = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.header))) or "l"
    header = [" & ".join(map(latex_text, table.header)) + r" \\", r"\hline"] if table.header else []
    rows = [" & ".join(map(latex_text, row)) + r" \\" for row in table.rows]
    comments = [f"% {text_of(text)}" for text in (table.title, table.note) if text]
    yield "\n".join(
        [*comments, rf"\begin{{tabular}}{{{columns}}}", r"\hline", *header, *rows, r"\hline", r"\end{tabular}"]
    )
