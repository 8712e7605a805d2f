"""Which vector instructions this CPU has."""

from cython.cimports.workbench.kernels.cpu import WB_V3, WB_V4


def level() -> str:
    """The folder of the widest build that it can run; empty if it can run only the baseline."""
    if WB_V4:
        return "x86_v4"
    if WB_V3:
        return "x86_v3"
    return ""
