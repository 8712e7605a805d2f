"""Compile the kernels, and place the sample data inside the package."""

import compileall
import os
import shutil
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

# No fused multiply-add and no fast-math: ties must fall the same way on every CPU.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fno-wrapv"]
MSVC_FLAGS = ["/O2", "/fp:precise"]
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
VECTORISED = {"bayes", "cfs", "criterion", "entropy", "logistic", "neighbours", "sorting", "svm"}
# By feature, since GCC knows -march=x86-64-v3 only from version 11. kernels/cpu.pxd checks for each of them.
V3 = ["-mavx2", "-mbmi", "-mbmi2", "-mcx16", "-mf16c", "-mfma", "-mlzcnt", "-mmovbe", "-mpopcnt", "-msahf", "-mxsave"]
V4 = [*V3, "-mavx512f", "-mavx512bw", "-mavx512cd", "-mavx512dq", "-mavx512vl", "-mprefer-vector-width=512"]
# A universal build for macOS is also compiled for ARM. Windows, as win-amd64, has only the baseline.
IS_X86_64 = sysconfig.get_platform().endswith("x86_64") and "arm64" not in os.environ.get("ARCHFLAGS", "")
LEVELS = {"x86_v3": V3, "x86_v4": V4} if IS_X86_64 else {}


def extension(name: str, source: Path | str, flags: list[str]) -> Extension:
    return Extension(name, [str(source)], extra_compile_args=flags, extra_link_args=SANITIZERS)


def kernels() -> list[Extension]:
    if os.environ.get("WB_NO_KERNELS"):  # the Makefile installs first, and then compiles once, in place
        return []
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
    vectorised = [kernel for kernel in built if kernel.name.rpartition(".")[2] in VECTORISED]
    built += [at_level(kernel, level) for kernel in vectorised for level in LEVELS]
    return sorted(built, key=lambda kernel: -Path(kernel.sources[0]).stat().st_size)  # so that no core ends up waiting


def at_level(kernel: Extension, level: str) -> Extension:
    package, _, name = kernel.name.rpartition(".")
    source = Path(kernel.sources[0])
    copy = shutil.copy2(source, source.with_stem(f"{name}_{level}"))  # for an object file of its own
    return extension(f"{package}.{level}.{name}", copy, FLAGS + LEVELS[level])


class BuildKernels(build_ext):
    def build_extensions(self) -> None:
        if self.compiler.compiler_type == "msvc":
            self.compiler.initialize()  # before several threads each try to
            for kernel in self.extensions:
                kernel.extra_compile_args = MSVC_FLAGS
        super().build_extensions()

    def run(self) -> None:
        super().run()
        if self.inplace:  # as pip does for a wheel; where Python may not write bytecode, every run would compile again
            compileall.compile_dir("workbench", quiet=1)


setup(
    packages=[*find_packages(include=["workbench*"]), "workbench.datasets"],
    package_dir={"workbench": "workbench", "workbench.datasets": "datasets"},
    package_data={"workbench": ["py.typed"], "workbench.datasets": ["*.arff", "*.csv", "README.md"]},
    ext_modules=kernels(),
    cmdclass={"build_ext": BuildKernels},
    options={"build_ext": {"parallel": os.cpu_count()}},
)
