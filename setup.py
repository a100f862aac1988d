"""Compile the modules that are written in Cython's pure-Python mode, and install bin/."""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

# The fuzzers build with bounds checks, so that a stray index raises an error.
checked = bool(os.environ.get("CRISPRSIFT_BOUNDS_CHECKS"))

# One copy of Cython's memoryview code for all modules, which cuts the time to compile them by two thirds.
SHARED = "crisprsift._cython_runtime"

extensions = [
    Extension(
        ".".join(source.relative_to("src").with_suffix("").parts),
        [str(source)],
        # Fused multiply-add would round differently from one processor to the next.
        extra_compile_args=["-O3", "-g0", "-ffp-contract=off", "-fno-wrapv"],
    )
    for source in sorted(Path("src").rglob("*.py"))
    if "import cython" in source.read_text(encoding="utf-8").splitlines()
]

setup(
    ext_modules=cythonize(
        [*extensions, Extension(SHARED, [], extra_compile_args=["-O1", "-g0"])],
        include_path=["src"],
        shared_utility_qualified_name=SHARED,
        build_dir="build/checked" if checked else "build/cython",
        compiler_directives={"boundscheck": checked, "wraparound": False, "initializedcheck": checked},
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
    scripts=sorted(str(script) for script in Path("bin").iterdir() if script.is_file()),
)
