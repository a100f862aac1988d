"""The upload server over HTTP. tests/integration/browser drives its page."""

import gzip
import io
import signal
import zipfile

import pytest

from crisprsift.cli.main import build_parser
from crisprsift.results.tables import USUAL_FILES
from crisprsift.web.settings import form_sections, read_settings
from upload_server import Server, wait_until

TINY = {"tiny.fna": b">contig\nACGT\n"}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--max-upload-mb=1", "--max-jobs=2") as server:
        yield server


@pytest.fixture
def server(running):
    yield running
    for folder in running.job_folders():
        running.request("DELETE", f"/jobs/{folder.name}")
    assert running.job_folders() == []


def test_a_job_gives_the_files_that_run_does(server, tool, examples, tmp_path):
    genome = tmp_path / "-my genome.fna.gz"
    genome.write_bytes(gzip.compress((examples / "A.aeolicus.fna").read_bytes()))
    job = server.start({genome.name: genome.read_bytes()}, min_repeats="5", report_title="-x y")
    tool("crisprsift", "run", genome, "-o", tmp_path / "out", "--min-repeats=5", "--report-title=-x y")
    status = server.outcome(job)
    assert (status["state"], status["finished"], status["messages"]) == ("done", 1, [])
    expected = {name: (tmp_path / "out" / name).read_bytes() for name in USUAL_FILES}
    archive = zipfile.ZipFile(io.BytesIO(server.request("GET", f"{job}/results/crisprsift_results.zip")[1]))
    assert {name: archive.read(name) for name in archive.namelist()} == expected
    assert server.request("GET", f"{job}/results/report.html") == (200, expected["report.html"])
    assert server.request("GET", f"{job}/results/..%2Fprogress")[0] == 404
    assert not list(server.folder.rglob("*.fna.gz"))


def test_a_list_of_repeats_is_classified(server):
    job = server.start({"mine.txt": b"GTGTTCCCCGCGCCAGCGGGGATAAACCG\n"}, kind="repeats")
    assert {"report.html", "repeats.tsv", "run.json"} < server.outcome(job)["files"].keys()
    assert b"\tI-E\t" in server.request("GET", f"{job}/results/repeats.tsv")[1]


def test_a_bad_file_is_named_without_the_servers_folder(server):
    reads = {"reads.fq": b"@read\nACGT\n+\nIIII\n"}
    alone, with_another = server.start(reads), server.start(reads | TINY)
    second, first = (server.request("GET", job)[1]["state"] for job in (with_another, alone))
    assert second == "waiting" or first == "failed"
    for job, state in ((alone, "failed"), (with_another, "done")):
        status = server.outcome(job)
        assert status["state"] == state
        assert status["messages"] == [
            "reads.fq: FASTQ holds reads: assemble them first, and give the contigs"
        ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("min_repeats=many", "must be a whole number"),
        ("min_repeats=0", "must be at least"),
        ("report_sequence_mb=nan", "must be at least"),
        ("report_title=a%00b", "control character"),
        ("model=some_folder", "no setting"),
        ("kind=reads", "kind must be"),
        ("preset=other", "preset must be"),
    ],
)
def test_bad_settings_are_refused_before_any_upload(server, settings, message):
    status, answer = server.request("POST", "/jobs", settings)
    assert status == 400
    assert message in answer["error"]


@pytest.mark.parametrize(("kind", "command"), [("assemblies", "run"), ("repeats", "classify")])
def test_every_setting_on_the_form_is_a_flag_of_the_command(kind, command):
    fields = [field for section in form_sections() if kind in section.kinds for field in section.fields]
    given = {
        field.option.name: field.defaults["default"] for field in fields if field.option.default is not None
    }
    flags = read_settings(
        "&".join(f"{name}={value}" for name, value in {"kind": kind, **given}.items())
    ).flags
    parsed = vars(build_parser(command).parse_args(["-o", "out", *flags]))
    assert given
    assert {name: parsed[name] for name in given} == {
        field.option.name: field.option.default for field in fields if field.option.name in given
    }


@pytest.mark.parametrize("name", ["", "..", "../outside.fna", "a\0b", "a\nb", "x" * 300])
def test_an_uploads_name_is_a_plain_file_name(server, name):
    assert server.upload(server.create(), name, b">contig\nACGT\n")[0] == 400
    assert [path.name for path in server.folder.rglob("*") if path.is_file()] == ["progress"]


def test_uploads_are_limited_whether_or_not_they_announce_their_size(server):
    job = server.create()
    assert server.upload(job, "first", b"A" * 990_000)[0] == 200
    assert server.upload(job, "first", b"A")[0] == 409
    assert server.upload(job, "announced", b"", Content_Length="20000")[0] == 413
    status, answer = server.upload(job, "chunked", iter([b"A" * 6000] * 2))
    assert (status, "limit of 1 MB" in answer["error"]) == (413, True)
    assert [path.name for path in server.folder.rglob("inputs/*")] == ["first"]


def test_jobs_are_limited_and_deleting_one_makes_room(server):
    empty, started = server.create(), server.create()
    assert server.request("POST", "/jobs")[0] == 429
    assert server.request("POST", f"{empty}/start")[0] == 409
    server.upload(started, *TINY, *TINY.values())
    assert server.request("POST", f"{started}/start")[0] == 200
    assert server.upload(started, "late.fna", b"")[0] == 409
    assert server.request("DELETE", started)[0] == 200
    assert server.request("GET", started)[0] == 404
    assert server.request("POST", "/jobs")[0] == 201


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec_Fetch_Site": "cross-site"}, 403),
        ({"Sec_Fetch_Site": "same-site"}, 403),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000", "Sec_Fetch_Site": "same-origin"}, 201),
    ],
)
def test_only_the_pages_own_requests_are_taken(server, headers, status):
    assert server.request("POST", "/jobs", **headers)[0] == status
    assert len(server.job_folders()) == (status == 201)


def test_a_link_from_elsewhere_opens_the_page_but_a_frame_does_not(server):
    for destination, status in (("document", 200), ("iframe", 403)):
        assert (
            server.request("GET", "/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest=destination)[0] == status
        )


def test_a_taken_port_is_one_line(server, tool):
    assert "--port" in tool("crisprsift", "serve", "--port", server.port, exit_code=2).stderr


def test_a_job_is_stopped_at_its_time_limit_and_expires(tmp_path):
    with Server(tmp_path, "--job-minutes=0.0005", "--keep-minutes=0.015") as server:
        job = server.start(TINY)
        assert "past its limit" in server.outcome(job)["messages"][0]
        wait_until(lambda: server.request("GET", job)[0] == 404)
        wait_until(lambda: not server.job_folders())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_server_mid_job_leaves_nothing(tmp_path, stop):
    with Server(tmp_path) as server:
        server.start(TINY)
        server.process.send_signal(stop)
        server.process.wait(30)
    assert list(tmp_path.iterdir()) == []
