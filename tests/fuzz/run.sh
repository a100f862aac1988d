#!/usr/bin/env bash
# Fuzz with atheris: tests/fuzz/run.sh [SECONDS [sequences|tables|importers|detector]...]
# Builds a copy with bounds checks and AddressSanitizer in $FUZZ_DIR, where corpora and crashing inputs stay too.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=${FUZZ_DIR:-$root/build/fuzz}
seconds=${1:-60}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(sequences tables importers detector)

mkdir -p "$work"
tar -C "$root" --exclude='*.so' --exclude=__pycache__ -cf - src bin setup.py pyproject.toml README.md LICENSE |
    tar -C "$work" -xf -
cd "$work"
# Compiled for the sanitizer but not linked to it: only atheris's own copy leaves coverage working.
CRISPRSIFT_BOUNDS_CHECKS=1 CC="cc -fsanitize=address" LDSHARED="cc -shared" \
    python setup.py -q build_ext --inplace >build.log 2>&1 || { cat build.log; exit 1; }
sanitizer=$(python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so

for target in "${targets[@]}"; do
    mkdir -p "corpus/$target"
    # The sanitizer sees only memory from malloc, which is too slow for the targets that are mostly Python.
    case $target in tables | importers) allocator=pymalloc ;; *) allocator=malloc ;; esac
    LD_PRELOAD=$sanitizer ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0 PYTHONMALLOC=$allocator PYTHONPATH=src \
        python "$root/tests/fuzz/fuzz_$target.py" -max_total_time="$seconds" -timeout=25 -max_len=6000 -detect_leaks=0 \
        -artifact_prefix="$work/$target-" "corpus/$target"
done
