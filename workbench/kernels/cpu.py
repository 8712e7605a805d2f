"""Which vector instructions this CPU has."""


def level() -> str:
    return "x86_v4" if WB_V4 else "x86_v3" if WB_V3 else ""  # noqa: F821 - declared in cpu.pxd
