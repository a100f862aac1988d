"""The images, built as users build them, then run alone and under Nextflow."""

import json
import shutil
import subprocess

import pytest

from crisprsift import __version__
from integration.nextflow_engines import NEWEST, OLDEST, ROOT, assert_same_files, needs_nextflow

TEST_DATA = ROOT / "galaxy/test-data"
ENGINE = "podman" if shutil.which("podman") else "docker"
# What each image is asked to do, with the options that load its optional libraries, and a sign that it did.
JOBS = {
    "find_arrays": ("genome.gbk --one-spacer", "\tdiphtheriae_1\t"),
    "import_arrays": ("minced.gff --fasta genome.gbk", "\t20828\t21247\t7\t"),
    "filter_arrays": ("candidates.tsv", "diphtheriae_1"),
    "rf_validate": ("candidates.tsv --preset crf", "\tvalidity\t"),
    "featurize": ("candidates.tsv --triplets", "\tpalindromic_index\t"),
    "classify": ("candidates.tsv --reference reference.csv", "\tII-C\t"),
    "find_cas": ("genome.gbk", "\tII-C\tcas9:"),
    "cas_benchmark": (
        "arrays.tsv --fasta genome.gbk --sample C.diphtheriae --write-proteins cas.faa && cas_benchmark"
        " arrays.tsv --fasta C.diphtheriae.fna.gz --method blastx --proteins cas.faa -o x && grep agree x",
        "cas9:",
    ),
    "export_arrays": ("arrays.tsv --format csv", "II-C"),
    "merge_results": ("arrays.tsv samples.tsv && cat results/arrays.gff3", "diphtheriae_1"),
    "make_report": ("arrays.tsv --fasta genome.gbk --sample C.diphtheriae", "assembly-0"),
    "train_model": ("subtype typed_repeats.tsv --folds 2 --epochs 2 -o m && cat m/model.json", "I-E"),
    "run": ("genome.gbk --cas && cat results/arrays.tsv", "cas9:"),
}

pytestmark = pytest.mark.skipif(not shutil.which(ENGINE), reason="neither podman nor docker is on PATH")


def succeed(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=1800)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def images():
    succeed("make", "containers", f"CONTAINER_ENGINE={ENGINE}")
    return {name: f"localhost/crisprsift/{name}:{__version__}" for name in JOBS}


@pytest.fixture
def inputs(tmp_path, examples):
    from Bio import SeqIO

    folder = shutil.copytree(TEST_DATA, tmp_path / "inputs")
    record = SeqIO.read(examples / "C.diphtheriae.fna", "fasta")
    record.annotations["molecule_type"] = "DNA"
    SeqIO.write(record, folder / "genome.gbk", "genbank")
    return folder


@pytest.mark.parametrize("name", JOBS)
def test_works_read_only_without_network_or_home_as_any_user(name, images, inputs):
    arguments, sign = JOBS[name]
    program = "crisprsift run" if name == "run" else name
    confined = ["--read-only", "--network", "none", "--user", "54321:54321", "--env", "HOME=/nonexistent"]
    confined += ["--tmpfs", "/job:mode=1777", "--workdir", "/job", "--volume", f"{inputs}:/inputs:ro"]
    if ENGINE == "podman":
        # As Docker: no writable /tmp, and no line for the user in /etc/passwd.
        confined += ["--read-only-tmpfs=false", "--passwd=false"]
    script = f"cp /inputs/* . && ps >/dev/null && ! command -v cc gcc && {program} {arguments}"

    assert sign in succeed(ENGINE, "run", "--rm", *confined, images[name], "bash", "-c", script)


def test_images_are_not_root_and_share_their_base(images):
    described = json.loads(succeed(ENGINE, "image", "inspect", *images.values()))

    assert {image["Config"]["User"] for image in described} == {"65534:65534"}
    layers = [set(image["RootFS"]["Layers"]) for image in described]
    assert len(set.intersection(*layers)) >= min(map(len, layers)) - 1


@needs_nextflow
def test_the_pipeline_gives_runs_results_from_the_images(images, tmp_path, examples, tool):
    folder = tmp_path / "my genomes"
    folder.mkdir()
    shutil.copy(examples / "A.aeolicus.fna", folder / "Ana's $HOME; a:b,c.fna")
    shutil.copy(examples / "C.diphtheriae.fna", folder / "São Tomé.fna")
    tool("crisprsift", "run", folder, "--cas", "-o", tmp_path / "expected")

    NEWEST.run(tmp_path, "-profile", ENGINE, "--input", folder, "--cas", "--export", "bed")

    assert_same_files(tmp_path / "results", tmp_path / "expected")
    launchers = "".join(path.read_text() for path in tmp_path.glob("work/*/*/.command.run"))
    assert {name for name, image in images.items() if image not in launchers} == {
        "import_arrays",
        "train_model",
        "run",
    }


@needs_nextflow
@pytest.mark.skipif(not shutil.which("apptainer"), reason="apptainer is not on PATH")
def test_the_pipeline_runs_under_apptainer(images, tmp_path, tool):
    """From a list of repeats, which needs one image: each takes a while to convert."""
    succeed("make", "containers-sif", "CONTAINER_TOOLS=classify", f"SIF_DIR={tmp_path / 'sif'}")
    repeats = TEST_DATA / "repeats.txt"
    expected = tool("classify", "--repeats", repeats).stdout

    for engine, profile in ((NEWEST, "apptainer"), (OLDEST, "singularity")):
        arguments = ["--sif_dir", "sif", "--repeats", repeats, "--no_report", "--outdir", profile]
        engine.run(tmp_path, "-profile", profile, "-work-dir", f"{profile}_work", *arguments)

        assert (tmp_path / profile / "repeat_calls.tsv").read_text() == expected
        launcher = next(tmp_path.glob(f"{profile}_work/*/*/.command.run")).read_text()
        assert f"classify-{__version__}.sif" in launcher
