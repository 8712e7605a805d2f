"""The `wb` command: a module for each subcommand, with options in, one library call, and a report out."""

import gc
import os
import sys
import warnings


def run() -> None:
    """The entry point. It sets the process up for one short job, before NumPy is imported."""
    from workbench.cli.interrupts import end_on_signals

    end_on_signals()
    # wb's own threads do the parallel work, and starting BLAS's would cost a tenth of a small run.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    # Values near 1e308 overflow some figures. Those are reported as undefined; NumPy's remarks would add nothing.
    warnings.simplefilter("ignore", RuntimeWarning)
    gc.set_threshold(200_000, 50, 50)
    from workbench.cli.main import main

    status = main(sys.argv[1:])
    os._exit(status)  # everything is written and flushed; tearing the interpreter down would only take time
