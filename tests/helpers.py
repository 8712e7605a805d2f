"""Small tables and commands for the tests."""

import contextlib
import io
import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import workbench
from workbench.cli.main import main
from workbench.data.examples import Examples

ROOT = Path(__file__).parent.parent
WB = str(Path(sys.executable).with_name("wb"))


def table(weights=None, **columns):
    """Columns of numbers, or of labels in order of appearance. None is missing, and the last column is the class."""
    attributes, rows = [], []
    for name, values in columns.items():
        labels = tuple(dict.fromkeys(value for value in values if isinstance(value, str)))
        attributes.append(workbench.Attribute(name, "nominal" if labels else "numeric", labels))
        rows.append([np.nan if value is None else labels.index(value) if labels else value for value in values])
    matrix = np.array(rows, float)
    return workbench.Dataset(
        "table", tuple(attributes), matrix, np.ones(matrix.shape[1]) if weights is None else np.array(weights, float)
    )


def examples(weights=None, **columns):
    return Examples.of(table(weights, **columns))


def sample(name):
    return Examples.of(workbench.read(f"sample:{name}"))


def mixed(seed, rows=60, numeric_class=False, missing=0.1):
    """Three numbers and two labels with gaps, of which `a` and `colour` decide the class."""
    random = np.random.default_rng(seed)
    a, b, c = random.normal(size=(3, rows)).round(2)
    colour, shape = random.integers(3, size=(2, rows))
    signal = a + colour + random.normal(size=rows) / 3

    def gappy(values):
        return [None if random.random() < missing else value for value in values]

    return table(
        a=gappy(a),
        colour=gappy(["red", "green", "blue"][each] for each in colour),
        b=gappy(b),
        shape=gappy(["round", "square", "flat"][each] for each in shape),
        c=gappy(c * 100),
        y=signal if numeric_class else [["low", "mid", "high"][each] for each in np.digitize(signal, [0.3, 1.7])],
    )


def planted(seed, rows=100, width=100, useful=3, numeric_class=False):
    """Independent numbers, of which the sum of the first few decides the class."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(width, rows))
    signal = x[:useful].sum(axis=0) + random.normal(size=rows) / 2
    y = signal if numeric_class else ["high" if each > 0 else "low" for each in signal]
    return table(**{f"x{j}": column for j, column in enumerate(x)}, y=y)


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out, parse_constant=lambda word: 1 / 0)


def wb(*arguments):
    """The command, in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(each) for each in arguments])
    out.flush()
    return Finished(status, out.buffer.getvalue().decode(), err.getvalue())


def run(*arguments, **settings):
    """The real executable."""
    done = subprocess.run([WB, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=120, **settings)
    return Finished(done.returncode, done.stdout, done.stderr)
