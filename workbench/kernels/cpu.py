"""Which vector instructions this CPU has."""

from cython.cimports.workbench.kernels.cpu import x86_level


def level() -> str:
    """The folder of the widest build that it can run; empty if it can run only the baseline."""
    number = x86_level()
    return f"x86_v{number}" if number >= 3 else ""
