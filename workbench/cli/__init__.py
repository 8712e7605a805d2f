"""The `wb` command: a module for each subcommand, with options in, one library call, and a report out."""

import gc
import os
import sys
import warnings

from workbench.runtime import address_space, blas
from workbench.runtime.errors import WorkbenchError


def run() -> None:
    """The entry point. It sets the process up for one short job, before NumPy is imported."""
    try:
        address_space.guard(WorkbenchError.exit_status)
    except MemoryError:
        print(f"Error: {lack_of_memory()}", file=sys.stderr, flush=True)
        os._exit(WorkbenchError.exit_status)
    from workbench.cli.interrupts import end_on_signals

    end_on_signals()
    address_space.keep_freed_memory()
    blas.load_with_one_thread()
    # Plots go to files, in wb's own style. A notebook's backend may not even be installed here.
    os.environ.update(MPLBACKEND="agg", MATPLOTLIBRC=os.devnull)
    # Values near 1e308 overflow some figures. Those are reported as undefined; NumPy's remarks would add nothing.
    warnings.simplefilter("ignore", RuntimeWarning)
    gc.set_threshold(200_000, 50, 50)
    from workbench.cli.main import main

    status = main(sys.argv[1:])
    os._exit(status)  # everything is written and flushed; tearing the interpreter down would only take time


def lack_of_memory() -> str:
    limit = address_space.limit()
    if limit < float("inf"):
        return f"There is not enough memory under `ulimit -v {limit / 1024:.0f}`. Raise that limit."
    return "There is not enough memory. Work on fewer rows or columns, or pass --jobs 1."
