"""The pipeline on real Nextflow releases, with the installed package."""

import gzip
import os
import re
import shutil
import signal
import time
from pathlib import Path

import pytest

from integration.nextflow_engines import (
    ENGINES,
    NEWEST,
    OLDEST,
    ROOT,
    assert_same_files,
    needs_nextflow,
    tasks,
)

pytestmark = needs_nextflow

TEST_DATA = ROOT / "galaxy/test-data"
each_engine = pytest.mark.parametrize("engine", ENGINES, ids=lambda each: f"{each.version}-{each.parser}")


def shim(folder, name, script):
    """A PATH on which `name` is a shell script."""
    path = folder / "shims" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/bash\n{script}\n")
    path.chmod(0o755)
    return f"{path.parent}{os.pathsep}{os.environ['PATH']}"


@each_engine
def test_results_are_those_of_run_whatever_the_files_are_called(engine, tmp_path, examples, tool):
    folder = tmp_path / "Ana's $HOME; [genomes]"
    folder.mkdir()
    small = (examples / "C.diphtheriae.fna").read_bytes()
    shutil.copy(examples / "A.aeolicus.fna", folder / "$(touch expanded) `id`.fna")
    (folder / 'São Tomé; "7" \\ *.FA.gz').write_bytes(gzip.compress(small))
    (folder / "it's cut.fna.gz").write_bytes(gzip.compress(small)[:5000])
    (folder / "notes.txt").write_text("not an assembly\n")
    title = "Ana's $HOME `id` \\"
    tool(
        "crisprsift", "run", folder, "-o", tmp_path / "expected", "--min-repeats", 5, "--no-known-elements",
        "--preset", "crf", "--report-title", title, exit_code=1,
    )  # fmt: skip
    arguments = ["--input", folder, "--min_repeats", 5, "--known_elements", "false", "--preset", "crf"]
    arguments += ["--report_title", title, "--batch_mb", 4]

    output = engine.run(tmp_path, *arguments, exit_code=1)

    assert "it's cut.fna.gz: damaged" in output
    assert "WARN" not in output
    assert tasks(tmp_path, "FAILED") == ["CHECK_SAMPLES"]
    assert_same_files(tmp_path / "results", tmp_path / "expected")
    assert "$(touch expanded) `id`\taquifex_" in (tmp_path / "results/arrays.tsv").read_text()
    assert sum(name.startswith("FIND_ARRAYS") for name in tasks(tmp_path, "COMPLETED")) == 2
    assert not list(tmp_path.rglob("expanded"))

    engine.run(tmp_path, *arguments, "-resume", "--cutoff", 0.123, "--no_report", exit_code=1)

    assert {name.split()[0] for name in tasks(tmp_path, "COMPLETED")} == {
        "CHECK_INSTALLATION",
        "CLASSIFY",
        "MERGE_RESULTS",
    }
    assert '"cutoff": 0.123' in (tmp_path / "results/run.json").read_text()
    assert not (tmp_path / "results/report.html").exists()


def test_a_spreadsheets_sheet_with_cas_and_exports(tmp_path, examples, tool):
    for name, source in (("first one", "A.aeolicus.fna"), ("second", "C.diphtheriae.fna")):
        (tmp_path / name).mkdir()
        shutil.copy(examples / source, tmp_path / name / "contigs.fasta")
    sheet = tmp_path / "sheet.csv"
    rows = ["Isolates, spring", "Site;Sample ID;FASTA", 'x;"hot; ""spring""";first one/contigs.fasta', ";;"]
    rows += ['"two\nlines"; 007 ;second/contigs.fasta', "z;lost;lost/contigs.fasta"]
    sheet.write_text("\r\n".join(rows), encoding="utf-8-sig", newline="")
    expected = tmp_path / "expected"
    tool("crisprsift", "run", "--sample-sheet", sheet, "--cas", "-o", expected, exit_code=1)

    OLDEST.run(
        tmp_path, "--input", "sheet.csv", "--cas", "--export", "bed,csv", "--outdir", "a $b", exit_code=1
    )

    results = tmp_path / "a $b"
    assert_same_files(results, expected)
    bed = tool("export_arrays", expected / "arrays.tsv", "--format", "bed").stdout
    assert (results / "export/arrays.bed").read_text() == bed
    assert "II-C" in (results / "export/crisprclassify.csv").read_text()


def test_blastx_on_circular_contigs(tmp_path, examples, tool):
    genome, proteins = examples / "C.diphtheriae.fna", tmp_path / "cas.faa"
    tool("find_cas", genome, "--proteins", proteins)
    options = ("--cas", "--method", "blastx", "--proteins", proteins, "--circular")
    tool("crisprsift", "run", genome, *options, "-o", tmp_path / "expected")

    NEWEST.run(tmp_path, "--input", genome, *options)

    assert_same_files(tmp_path / "results", tmp_path / "expected")
    assert "\tII-C\t" in (tmp_path / "results/systems.tsv").read_text()


def test_starts_from_imported_arrays(tmp_path, examples, tool):
    for name in ("A.aeolicus", "C.diphtheriae"):
        found = tool("find_arrays", examples / f"{name}.fna").stdout
        tool("export_arrays", "--format", "minced-gff", "-o", tmp_path / f"{name}_minced.gff", stdin=found)
    table = tool("import_arrays", *tmp_path.glob("*.gff"), "--fasta", *examples.glob("*.fna")).stdout
    for step in ("filter_arrays", "rf_validate", "classify"):
        table = tool(step, stdin=table).stdout

    NEWEST.run(tmp_path, "--arrays", "*.gff", "--input", examples / "*.fna")

    assert "C.diphtheriae\tdiphtheriae_1" in table
    assert sorted((tmp_path / "results/arrays.tsv").read_text().splitlines()) == sorted(table.splitlines())


def test_a_folder_of_one_run_is_one_result(tmp_path, examples, tool):
    found = tool("find_arrays", examples / "C.diphtheriae.fna").stdout
    [row] = [dict(zip(found.split("\n")[0].split("\t"), found.split("\n")[1].split("\t"), strict=True))]
    folder = tmp_path / "typed/C.diphtheriae"
    folder.mkdir(parents=True)
    (folder / "arguments.tab").write_text("keep_tmp:\tFalse\n")
    (folder / "crisprs_all.tab").write_text(
        "Contig\tCRISPR\tStart\tEnd\tConsensus_repeat\tN_repeats\n"
        "{contig}\tone\t{start}\t{end}\t{consensus}\t{n_repeats}\n".format(**row)
    )

    NEWEST.run(tmp_path, "--arrays", "typed/*", "--input", examples / "*.fna", "--no_report")

    assert "C.diphtheriae\tdiphtheriae_1" in (tmp_path / "results/arrays.tsv").read_text()


@each_engine
def test_a_result_stays_when_no_input_can_be_read(engine, tmp_path, examples, tool):
    tool("crisprsift", "run", examples / "C.diphtheriae.fna", "-o", tmp_path / "results")
    shutil.copytree(tmp_path / "results", tmp_path / "expected")
    (tmp_path / "notes.fna").write_text("not an assembly\n")

    output = engine.run(tmp_path, "--input", "notes.fna", exit_code=1)

    assert "no input could be read" in output
    assert_same_files(tmp_path / "results", tmp_path / "expected")


def test_one_spacer_goes_by_the_later_steps_settings(tmp_path, examples, tool):
    genome = examples / "A.aeolicus.fna"
    tool("crisprsift", "run", genome, "-o", tmp_path / "expected", "--one-spacer", "--min-validity", 0.99)

    NEWEST.run(tmp_path, "--input", genome, "--one_spacer", "--min_validity", 0.99)

    assert '"one_spacer_min_validity": 0.99' in (tmp_path / "results/run.json").read_text()
    assert_same_files(tmp_path / "results", tmp_path / "expected")


@each_engine
def test_each_sheets_paths_are_found_beside_it_or_from_the_launch(engine, tmp_path):
    for name in (
        "Ana's $x/a.fna",
        "a.fna",
        "b.fna",
        "found/a.gff",
        "found/b.gff",
        "found/c.gff",
        "found/c.fna",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "Ana's $x/in.csv.gz").write_bytes(gzip.compress(b"sample,fasta\na,a.fna\nb,b.fna\n"))
    results = f"sample,arrays,fasta\na_crt,a.gff,\nb,{(tmp_path / 'found/b.gff').as_uri()},\nc,c.gff,c.fna\n"
    (tmp_path / "found/list.txt").write_text(results)
    arguments = ["--input", "Ana's $x/in.csv.gz", "--arrays", "found/list.txt", "--train", "a.fna"]

    engine.run(tmp_path, *arguments, "--batch_mb", 2, "-stub-run")

    imports = [path.parent for path in tmp_path.glob("work/*/*/*.imported.tsv") if not path.is_symlink()]
    assert sorted(
        [next(task.glob(f"{kind}*/*")).read_text() for kind in ("arrays", "fasta")] for task in imports
    ) == [
        ["found/a.gff", "Ana's $x/a.fna"],
        ["found/b.gff", "b.fna"],
        ["found/c.gff", "found/c.fna"],
    ]
    assert sum(name.startswith("CLASSIFY") for name in tasks(tmp_path, "COMPLETED")) == 3


def test_classifies_repeats_with_a_model_that_it_trains(tmp_path, tool):
    repeats = TEST_DATA / "repeats.txt"
    (tmp_path / "quick.config").write_text(
        "process { withName: TRAIN_MODEL { ext.args = '--folds 2 --k 4 --networks 0' } }"
    )

    OLDEST.run(
        tmp_path, "-c", "quick.config", "--repeats", repeats, "--train", TEST_DATA / "typed_repeats.tsv"
    )

    calls = (tmp_path / "results/repeat_calls.tsv").read_text()
    assert calls == tool("classify", "--repeats", repeats, "--model", tmp_path / "results/model").stdout
    assert "\tI-E\t" in calls
    assert {row.split("\t")[2] for row in calls.splitlines()[1:]} <= {"I-C", "I-E", "I-F"}
    assert (tmp_path / "results/repeat_calls.html").stat().st_size > 10_000


@each_engine
def test_selectors_match_short_and_full_names(engine, tmp_path, examples):
    selectors = {"TRAIN_MODEL": "a", "FIND_ARRAYS": "b", "'ANALYSE_SAMPLES:CLASSIFY'": "c"}
    rules = [f"withName: {selector} {{ tag = '{tag}' }}" for selector, tag in selectors.items()]
    (tmp_path / "my.config").write_text("\n".join(["process {", *rules, "}"]))

    engine.run(tmp_path, "-c", "my.config", "--input", examples, "--train", "my.config", "-stub-run")

    assert {"TRAIN_MODEL (a)", "FIND_ARRAYS (b)", "CLASSIFY (c)"} <= set(tasks(tmp_path, "COMPLETED"))


def test_resume_after_a_kill_repeats_only_unfinished_work(tmp_path):
    reached = tmp_path / "reached"
    path = shim(tmp_path, "featurize", f"touch '{reached}'; sleep 600")
    with NEWEST.launch(tmp_path, "-profile", "test", PATH=path) as process:
        while not reached.exists():
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.1)
        process.send_signal(signal.SIGTERM)
    assert not (tmp_path / "results/arrays.tsv").exists()

    NEWEST.run(tmp_path, "-profile", "test", "-resume")

    assert tasks(tmp_path, "CACHED") == [
        "FILTER_ARRAYS (batch)",
        "FIND_ARRAYS (batch)",
        "LIST_SAMPLES",
        "RF_VALIDATE (batch)",
    ]
    assert "\tII-C\t" in (tmp_path / "results/arrays.tsv").read_text()


@pytest.mark.parametrize(
    ("engine", "real"), [(NEWEST, "real"), (OLDEST, "Ana's $real")], ids=["plain", "odd"]
)
def test_folders_behind_links_are_read_and_resume_sees_their_changes(engine, real, tmp_path):
    files = {
        "input": "a.fna",
        "arrays": "a.gff",
        "validator": "weights",
        "model": "weights",
        "database": "hmm",
    }
    arguments = ["-stub-run", "-resume", "--cas", "--no_report"]
    for name, file in files.items():
        (tmp_path / real / name).mkdir(parents=True)
        (tmp_path / real / name / file).write_text("first")
        (tmp_path / name).symlink_to(tmp_path / real / name)
        arguments += [f"--{name}", name]
    (tmp_path / "model/broken").symlink_to("gone")
    engine.run(tmp_path, *arguments)
    for name in ("validator", "model", "database"):
        assert [path.read_text() for path in tmp_path.glob(f"work/*/*/{name}/*/{files[name]}")] == ["first"]

    steps = ["IMPORT_ARRAYS", "FILTER_ARRAYS", "RF_VALIDATE", "CLASSIFY", "CAS_BENCHMARK"]
    for name, n_kept in {"database": 4, "model": 3, "validator": 2, "arrays": 0, "input": 0}.items():
        (tmp_path / name / files[name]).write_text("second")
        engine.run(tmp_path, *arguments)

        assert [step for step in steps if f"{step} (batch)" in tasks(tmp_path, "CACHED")] == steps[:n_kept], (
            name
        )


def test_most_batches_stay_cached_when_samples_are_added(tmp_path):
    def searches(status):
        return sum(name.startswith("FIND_ARRAYS") for name in tasks(tmp_path, status))

    arguments = ["-stub-run", "--input", "*.fna", "--batch_mb", 40, "-resume"]
    for number in range(120):
        (tmp_path / f"m{number}.fna").touch()
    NEWEST.run(tmp_path, *arguments)
    n_batches = searches("COMPLETED")
    for name in ("a", "z"):
        (tmp_path / f"{name}.fna").touch()
    NEWEST.run(tmp_path, *arguments)

    assert 6 <= n_batches <= 12
    assert searches("CACHED") >= n_batches - 2
    assert searches("COMPLETED") >= 1


def test_slurm_jobs_retry_with_more_memory(tmp_path):
    """With a stand-in for sbatch, which keeps each job's header and runs it at once."""
    headers = tmp_path / "headers"
    shim(
        tmp_path,
        "sbatch",
        f"grep -E 'SBATCH (-c|-p|--mem)' $1 >> '{headers}'; bash $1 >/dev/null 2>&1; echo $$",
    )
    shim(tmp_path, "squeue", "")
    real = shutil.which("classify")
    path = shim(
        tmp_path, "classify", f'[ $1 = --version ] || ! mkdir "{tmp_path}/died" || exit 137; {real} "$@"'
    )
    (tmp_path / "quick.config").write_text("executor.pollInterval = '200ms'")

    arguments = [
        "-profile",
        "slurm",
        "-c",
        "quick.config",
        "--repeats",
        TEST_DATA / "repeats.txt",
        "--no_report",
    ]
    OLDEST.run(tmp_path, *arguments, "-process.queue", "short", PATH=path)

    asked = [line.split()[-1] for line in headers.read_text().splitlines()]
    assert asked[-6:] == ["2", "2048M", "short", "2", "4096M", "short"]
    assert "\tII-C\t" in (tmp_path / "results/repeat_calls.tsv").read_text()


@pytest.mark.parametrize(
    ("engine", "fates", "exit_code"),
    [
        (OLDEST, ["vanishes", "50001", "runs"], 0),
        (NEWEST, ["vanishes", "50001", "runs"], 0),
        (NEWEST, ["50001"] * 4, 1),
        (NEWEST, ["1"], 1),
    ],
    ids=["old", "new", "always_lost", "bad_data"],
)
def test_a_lost_job_is_retried_a_few_times_and_a_failed_one_is_not(engine, fates, exit_code, tmp_path):
    """The stand-in for sbatch gives each attempt at CLASSIFY its fate: no exit file, that exit code, or a run."""
    (tmp_path / "fates").write_text("\n".join([*fates, "runs\n"]))
    script = f"""
        fate=runs
        if grep -q 'SBATCH -J .*_CLASSIFY' $1; then
            fate=$(head -n 1 '{tmp_path}/fates')
            sed -i 1d '{tmp_path}/fates'
        fi
        case $fate in
            runs) bash $1 >/dev/null 2>&1 ;;
            vanishes) touch .command.begin ;;
            *) touch .command.begin; echo $fate > .exitcode ;;
        esac
        echo $$
    """
    shim(tmp_path, "sbatch", script)
    path = shim(tmp_path, "squeue", "")
    quick = "executor { pollInterval = '200ms'; queueStatInterval = '200ms'; exitReadTimeout = '1s' }"
    (tmp_path / "quick.config").write_text(f"process.executor = 'slurm'\n{quick}")
    arguments = ["-c", "quick.config", "--repeats", TEST_DATA / "repeats.txt", "--no_report"]

    engine.run(tmp_path, *arguments, PATH=path, exit_code=exit_code)

    assert len(tasks(tmp_path, "FAILED")) == len(fates) - fates.count("runs")
    assert (tmp_path / "results/repeat_calls.tsv").exists() == ("runs" in fates)


@each_engine
def test_the_clouds_are_asked_to_retry_on_another_spot_machine(engine, tmp_path):
    with engine.start(tmp_path, "config", "-flat", ROOT) as process:
        settings = process.stdout.read().splitlines()

    assert {"aws.batch.maxSpotAttempts = 5", "google.batch.maxSpotAttempts = 5"} <= set(settings)


@pytest.mark.parametrize(
    ("engine", "arguments", "message"),
    [
        (OLDEST, ["--input", "*.fasta"], "--input *.fasta matches no file"),
        (OLDEST, ["--input", "a.fna", "--min-repeats", 4], "did you mean --min_repeats?"),
        (NEWEST, ["--input", "a.fna", "--min_validity", 2], "--min_validity must be at most 1"),
        (NEWEST, ["--input", "a.fna", "a.fna.gz"], "put a glob in quotes"),
        (OLDEST, ["--input", "samples.tsv", "--outdir", "."], "samples.tsv is also an input"),
    ],
)
def test_a_mistake_stops_the_run_before_any_task(engine, arguments, message, tmp_path):
    (tmp_path / "a.fna").touch()
    (tmp_path / "a.fna.gz").touch()
    (tmp_path / "samples.tsv").write_text("sample\tfasta\na\ta.fna\n")

    output = engine.run(tmp_path, *arguments, exit_code=1)

    assert message in output
    assert "Submitted" not in output
    assert len(output.strip().splitlines()) <= 6, output


@pytest.mark.parametrize(
    ("engine", "arguments", "message"),
    [
        (OLDEST, ["--input", "a.*"], "a.fna.gz are both sample a: give them two names in a sample sheet"),
        (NEWEST, ["--input", "São $x.csv"], "/São $x.csv, line 2: fasta is empty"),
        (OLDEST, ["--arrays", "a.fna", "--cas"], "--cas needs the assembly of sample a"),
        (NEWEST, ["--arrays", "imports.csv", "--outdir", "."], "arrays.gff3 is also an input"),
        (OLDEST, ["--input", "tab.csv"], "sample a: a file's name can't hold a tab"),
    ],
)
def test_a_mistake_in_the_samples_stops_the_run_before_any_step(engine, arguments, message, tmp_path):
    for name in ("a.fna", "a.fna.gz", "arrays.gff3"):
        (tmp_path / name).touch()
    (tmp_path / "São $x.csv").write_text("sample,fasta\na,\n")
    (tmp_path / "imports.csv").write_text("sample,arrays\na,arrays.gff3\n")
    (tmp_path / "tab.csv").write_text('sample,fasta\na,"a\tb.fna"\n')

    output = engine.run(tmp_path, *arguments, "--train", "a.fna", exit_code=1)

    assert message in output
    assert re.findall(r"Submitted process > (?:\w+:)*(\w+)", output) == ["CHECK_INSTALLATION", "LIST_SAMPLES"]
    assert len(output.strip().splitlines()) <= 8, output


def test_a_refusal_of_the_samples_is_not_cached(tmp_path):
    path = shim(tmp_path, "crisprsift", "echo 'sheet.csv: Permission denied' >&2; exit 1")
    arguments = ["-profile", "test", "-stub-run", "-resume"]
    assert "Permission denied" in OLDEST.run(tmp_path, *arguments, PATH=path, exit_code=1)

    assert "WARN" not in OLDEST.run(tmp_path, *arguments)
    assert "LIST_SAMPLES" in tasks(tmp_path, "COMPLETED")


def path_without_the_package():
    return os.pathsep.join(folder for folder in os.get_exec_path() if not Path(folder, "classify").exists())


def test_a_stub_run_needs_no_package(tmp_path):
    NEWEST.run(tmp_path, "-profile", "test", "--cas", "-stub-run", PATH=path_without_the_package())

    assert {"CAS_BENCHMARK (batch)", "MAKE_REPORT (report)"} <= set(tasks(tmp_path, "COMPLETED"))


def test_says_what_to_do_without_the_package(tmp_path):
    output = NEWEST.run(tmp_path, "-profile", "test", PATH=path_without_the_package(), exit_code=1)

    assert output.count("crisprsift is not installed") == 1
    assert "pip install" in output
    assert "Traceback" not in output


def test_help_lists_the_parameters(tmp_path):
    output = OLDEST.run(tmp_path, "--help")

    assert "--input " in output
    assert "--min_repeats " in output


@pytest.mark.skipif(NEWEST is None or NEWEST.parser != "v2", reason="nextflow lint came with 25.04")
def test_lint_is_clean(tmp_path):
    sources = [ROOT / name for name in ("main.nf", "nextflow.config", "conf", "lib", "modules", "workflows")]
    with NEWEST.start(tmp_path, "lint", *sources) as process:
        output = process.stdout.read()

    assert process.returncode == 0, output
    assert "had no errors" in output
