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
# Bounds checks do not see raw pointers; the sanitizers do. The first fault ends the process.
SANITIZED = bool(os.environ.get("WB_SANITIZE"))
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"] if SANITIZED else []
if SANITIZED:
    FLAGS += ["-O1", "-g1", *SANITIZERS]
BUILD_DIR = "build/checked" if CHECKED else "build/cython"
SHARED = "workbench.kernels._shared"  # Cython's own support code, so that each kernel need not compile and load a copy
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
VECTORISED = {"bayes", "cfs", "criterion", "entropy", "neighbours", "sorting", "svm"}
LEVELS = {
    "x86_v3": ["-march=x86-64-v3"],
    "x86_v4": ["-march=x86-64-v4", "-mprefer-vector-width=512"],
}


def extension(name: str, source: Path | str, flags: list[str]) -> Extension:
    return Extension(name, [str(source)], extra_compile_args=flags, extra_link_args=SANITIZERS)


def kernels() -> list[Extension]:
    plain = [
        extension(".".join(path.with_suffix("").parts), path, FLAGS)
        for path in sorted(Path("workbench/kernels").rglob("[!_]*.py"))
    ]
    shared = extension(SHARED, "_shared.c", FLAGS)
    built = cythonize(
        [*plain, shared],
        build_dir=BUILD_DIR,
        compiler_directives=DIRECTIVES,
        shared_utility_qualified_name=SHARED,
        quiet=True,
    )
    if platform.machine() != "x86_64":
        return built
    vectorised = [kernel for kernel in built if kernel.name.rpartition(".")[2] in VECTORISED]
    return built + [at_level(kernel, level) for kernel in vectorised for level in LEVELS]


def at_level(kernel: Extension, level: str) -> Extension:
    package, _, name = kernel.name.rpartition(".")
    source = Path(kernel.sources[0])
    copy = shutil.copy2(source, source.with_stem(f"{name}_{level}"))  # for an object file of its own
    return extension(f"{package}.{level}.{name}", copy, FLAGS + LEVELS[level])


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
