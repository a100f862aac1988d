#!/usr/bin/env bash
# Fuzz with atheris: tests/fuzz/run.sh [SECONDS|seeded [sequences|tables|importers|detector]...]
# Builds a copy with bounds checks and AddressSanitizer in $FUZZ_DIR, where corpora and crashing inputs stay too.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=${FUZZ_DIR:-$root/build/fuzz}
length=${1:-60}
targets=("${@:2}")
[ ${#targets[@]} -gt 0 ] || targets=(sequences tables importers detector)
# About 15 s each. A count, unlike a time, gives a slow machine the same inputs.
declare -A seeded_runs=([sequences]=30000 [tables]=25000 [importers]=12000 [detector]=5000)

mkdir -p "$work"
cd "$work"
work=$PWD
rm -rf src bin seeded
tar -C "$root" --exclude='*.so' --exclude=__pycache__ -cf - src bin setup.py pyproject.toml README.md LICENSE | tar -xf -
# Compiled for the sanitizer but not linked to it: only atheris's own copy leaves coverage working.
CRISPRSIFT_BOUNDS_CHECKS=1 CC="cc -fsanitize=address" LDSHARED="cc -shared" \
    python setup.py -q build_ext --inplace >build.log 2>&1 || { cat build.log; exit 1; }
sanitizer=$(python -c 'import atheris; print(atheris.path())')/asan_with_fuzzer.so
# The compiler merges equal constant tables, which the sanitizer would take for one defined twice.
export ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0:detect_odr_violation=0
# Random addresses would steer each run elsewhere. Some containers forbid turning them off.
fixed_addresses=(setarch -R)
setarch -R true || fixed_addresses=()
# Each input is written to a file in the current folder, and a busy disk would pass for a hang.
scratch=$(mktemp -d -p /dev/shm)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for target in "${targets[@]}"; do
    if [ "$length" = seeded ]; then
        corpus=$work/seeded/$target
        limits=(-seed=1 -runs="${seeded_runs[$target]}" -reload=0 -verbosity=0 -print_final_stats=1)
    else
        corpus=$work/corpus/$target
        limits=(-max_total_time="$length")
    fi
    mkdir -p "$corpus"
    # The sanitizer sees only memory from malloc, which is too slow for the targets that are mostly Python.
    case $target in tables | importers) allocator=pymalloc ;; *) allocator=malloc ;; esac
    echo "Fuzzing $target"
    "${fixed_addresses[@]}" env LD_PRELOAD="$sanitizer" PYTHONMALLOC=$allocator PYTHONHASHSEED=0 PYTHONPATH="$work/src:$root/tests" \
        python "$root/tests/fuzz/fuzz_$target.py" "${limits[@]}" -timeout=25 -max_len=6000 -detect_leaks=0 \
        -artifact_prefix="$work/$target-" "$corpus"
done
