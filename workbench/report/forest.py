"""The report of `wb forest`, and its proximity file."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from workbench.analysis.proximity import Proximity
from workbench.data.texts import number_text, number_texts
from workbench.report import answers, evaluation
from workbench.report.document import Block, Plot, Report, Table, bars
from workbench.report.render.csv import text_cell
from workbench.runtime.errors import some_of
from workbench.runtime.memory import require_memory
from workbench.runtime.threads import blocks
from workbench.validation.metrics import Metric
from workbench.workflows.forest import ForestAnalysis
from workbench.workflows.resampling import fold_rules


class ForestReport(Report):
    def __init__(self, result: ForestAnalysis, proximity: Proximity | None = None) -> None:
        self.result, self.proximity, self.warnings = result, proximity, result.warnings
        self.title = f"{result.problem.name}: {result.scheme}"

    def json(self) -> dict[str, Any]:
        return {
            "data": evaluation.data_json(self.result.problem),
            "schemes": {"classifier": self.result.scheme.to_json()},
            "oob": evaluation.evaluation_json(self.result.oob),
            **evaluation.guards_json(self.result.problem, self.result),
            "for_class": self.result.label,
            "importance": [asdict(each) for each in self.result.importance],
        }

    def blocks(self) -> list[Block]:
        result = self.result
        problem = result.problem
        title = "out-of-bag score" if problem.examples.times is None else "score forward in time"
        title = f"OPTIMISTIC {title}" if problem.honest_commands else title.capitalize()
        scores = {"forest": result.oob, **evaluation.guard_scores(result)}
        return [
            evaluation.data_line(problem),
            f"Forest: {result.scheme}",
            evaluation.scores_table(title + fold_rules(problem), scores),
            evaluation.summary_table(result.oob),
            self.sheet(),
        ]

    def sheet(self) -> Table:
        importance, label = self.result.importance, self.result.label
        rows = [
            (each.name, each.permutation, each.spread, bar, each.impurity, each.nodes, each.rebuilt)
            for each, bar in zip(importance, bars([each.permutation for each in importance]), strict=True)
        ]
        loss = "error rate" if self.result.oob.target.has_labels else "mean squared error"
        note = (
            f"Permutation is the rise in a tree's out-of-bag {loss} when the attribute is shuffled; spread is its "
            "deviation over the trees. Impurity and nodes favour attributes with many values."
        )
        header = ["attribute", "permutation", "spread", "", "impurity", "nodes"]
        if any(each.rebuilt is not None for each in importance):
            header.append("rebuilt")
        title = "Importance" if label is None else f"Importance for the rows of {label}"
        return Table(title, header, [row[: len(header)] for row in rows], note, paper_rows=40)

    def answer(self) -> list[str]:
        result, problem = self.result, self.result.problem
        method = "out of bag" if problem.examples.times is None else "forward in time"
        score = answers.score_words(result.oob, Metric.parse(None, result.oob.target))
        sentences = [f"Predicting {result.oob.target.name!r} {method}, {score}."]
        sentences += answers.cautions(problem, bool(problem.honest_commands), result.without_suspects)
        if leading := [repr(each.name) for each in result.importance[:3] if each.permutation > 0]:
            sentences.append(f"The forest relies most on {some_of(leading)}.")
        return sentences

    def plots(self) -> list[Plot]:
        from workbench.report.plots.forests import importance_plot, proximity_plot

        plots = [importance_plot(self.result)]
        if self.proximity:
            plots.append(proximity_plot(self.result, self.proximity))
        return plots


def proximity_csv(proximity: Proximity, nearest: int | None) -> Iterator[str]:
    """The full matrix, a few rows at a time; or a line for each of every row's nearest."""
    names = [text_cell(name) for name in proximity.names]
    if nearest:
        yield f"{text_cell(proximity.heading)},rank,neighbour,proximity\n"
        for name, *row in zip(names, *proximity.nearest(nearest), strict=True):
            pairs = enumerate(zip(*(each.tolist() for each in row), strict=True), 1)
            yield "".join(
                f"{name},{rank},{names[other]},{number_text(share)}\n" for rank, (other, share) in pairs if other >= 0
            )
        return
    require_memory(8 * len(names) ** 2, "The full proximity matrix", "Ask for each row's --nearest few.")
    yield ",".join([text_cell(proximity.heading), *names]) + "\n"
    for rows in blocks(len(names), len(names), 2e6, 2e6):
        for name, shares in zip(names[rows], proximity.matrix(rows), strict=True):
            yield ",".join([name, *number_texts(shares, "")]) + "\n"
