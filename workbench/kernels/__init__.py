"""Hot loops: Python files that Cython compiles at build time. Arrays and scalars go in and out, without the GIL.

Some are compiled once for each width of vector. The folder of the widest that this CPU can run is searched first.
"""

from workbench.kernels.cpu import level

if level():
    __path__.insert(0, f"{__path__[0]}/{level()}")
