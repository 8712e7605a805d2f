"""Compile the kernels, and place the sample data inside the package."""

import compileall
import os
import platform
import shutil
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# No fused multiply-add and no fast-math: ties must fall the same way on every CPU.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fno-wrapv"]
CHECKED = bool(os.environ.get("WB_BOUNDS_CHECKS"))
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "infer_types": True,
    "auto_pickle": False,
}
# Kernels that gain from wide vectors are built once more for each level; the package picks one on import.
VECTORISED = {"bayes", "cells", "cfs", "neighbours", "svm"}
LEVELS = {
    "x86_v3": ["-march=x86-64-v3"],
    "x86_v4": ["-march=x86-64-v4", "-mprefer-vector-width=512"],
}


def kernels() -> list[Extension]:
    sources = sorted(Path("workbench/kernels").glob("[!_]*.py"))
    plain = [Extension(f"workbench.kernels.{path.stem}", [str(path)], extra_compile_args=FLAGS) for path in sources]
    built = cythonize(
        plain, build_dir="build/checked" if CHECKED else "build/cython", compiler_directives=DIRECTIVES, quiet=True
    )
    for source in [Path(each.sources[0]) for each in built if platform.machine() == "x86_64"]:
        for level, flags in LEVELS.items() if source.stem in VECTORISED else ():
            copy = shutil.copy2(source, source.with_stem(f"{source.stem}_{level}"))  # for an object file of its own
            name = f"workbench.kernels.{level}.{source.stem}"
            built.append(Extension(name, [str(copy)], extra_compile_args=FLAGS + flags))
    return built


class BuildInPlace(build_ext):
    def run(self) -> None:
        super().run()
        if self.inplace:  # as pip does for a wheel; where Python may not write bytecode, every run would compile again
            compileall.compile_dir("workbench", quiet=1)


setup(
    packages=[*find_packages(include=["workbench*"]), "workbench.datasets"],
    package_dir={"workbench": "workbench", "workbench.datasets": "datasets"},
    package_data={"workbench": ["py.typed"], "workbench.datasets": ["*.arff", "*.csv", "README.md"]},
    ext_modules=kernels(),
    cmdclass={"build_ext": BuildInPlace},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
