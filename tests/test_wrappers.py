"""The Nextflow pipeline, the Galaxy tools and the Dockerfile say what Python says. No engine is needed."""

import argparse
import ast
import json
import re
import runpy
import sys
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pytest

from crisprsift import __version__
from crisprsift.cli.main import build_parser
from crisprsift.formats.exports import EXPORTERS
from crisprsift.pipeline import STEPS
from crisprsift.report.assemblies import MAX_ASSEMBLIES
from crisprsift.results.tables import SAMPLES

ROOT = Path(__file__).parent.parent
TOOLS = sorted(path.name for path in (ROOT / "bin").iterdir() if path.is_file() and path.name != "crisprsift")
FLAG = r"(?<![\w-])--[a-z][a-z-]*"

# Imported by a module that the tool loads, in a function that it never calls.
NEVER_REACHED = {
    "import_arrays": {"viennarna"},
    "classify": {"viennarna"},
    "merge_results": {"viennarna"},
}
DISTRIBUTIONS = {"Bio": "biopython", "RNA": "viennarna", "sklearn": "scikit-learn", "xgboost": "xgboost-cpu"}


def read(name):
    return (ROOT / name).read_text("utf-8")


@cache
def actions(tool):
    """Each flag's argparse actions: one for each of train_model's kinds."""
    parsers, found = [build_parser(tool)], {}
    for parser in parsers:
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                parsers += action.choices.values()
            for flag in action.option_strings:
                found.setdefault(flag, []).append(action)
    return found


@cache
def galaxy_macros():
    files = [ElementTree.fromstring(read(f"galaxy/{name}.xml")) for name in ("macros", "options")]
    return {macro.get("name"): macro for file in files for macro in file}


def expanded(element):
    """The element's descendants, with those of the macros that it expands."""
    for each in element.iter():
        yield each
        if each.tag == "expand":
            yield from expanded(galaxy_macros()[each.get("macro")])


def schema_parameters():
    groups = json.loads(read("nextflow_schema.json"))["$defs"].values()
    return {name: entry for group in groups for name, entry in group["properties"].items()}


def test_generated_files_are_current():
    for path, text in runpy.run_path(str(ROOT / "scripts/sync_wrappers.py"))["generated_files"]().items():
        assert path.read_text("utf-8") == text, f"{path.name} is stale: run python scripts/sync_wrappers.py"


def test_versions_are_the_packages():
    assert f"    version = '{__version__}'\n" in read("nextflow.config")
    assert galaxy_macros()["@TOOL_VERSION@"].text == __version__
    wrapper_version = f"{__version__}+galaxy{galaxy_macros()['@VERSION_SUFFIX@'].text}"
    for workflow in ROOT.glob("galaxy/workflows/*.gxwf.yml"):
        assert set(re.findall(r"tool_version: (\S+)", workflow.read_text())) == {wrapper_version}


def test_all_name_the_same_images():
    registry = schema_parameters()["registry"]["default"]
    assert galaxy_macros()["@REGISTRY@"].text == registry
    assert f"CONTAINER_REGISTRY ?= {registry}\n" in read("containers/containers.mk")


@pytest.mark.parametrize("tool", TOOLS)
def test_a_module_passes_only_its_tools_flags(tool):
    flags = set(re.findall(FLAG, read(f"modules/{tool}.nf")))

    assert "--output" in flags
    assert flags <= actions(tool).keys()


def test_nextflow_offers_every_option_of_run():
    parameters = schema_parameters()
    assert {
        option.name for step in STEPS.values() for option in step.options_type.describe()
    } <= parameters.keys()
    assert parameters["preset"]["enum"] == list(actions("run")["--preset"][0].choices)
    for name, flag in {"cas": "--cas", "no_report": "--no-report", "outdir": "--output"}.items():
        assert str(parameters[name]["default"]) == str(actions("run")[flag][0].default)


def test_the_schema_describes_the_configs_parameters():
    block = re.search(r"^params \{\n(.*?)^\}", read("nextflow.config"), re.DOTALL | re.MULTILINE)[1]
    configured = {
        name: json.loads(value.replace("'", '"')) for name, value in re.findall(r"(\w+) = (.*)", block)
    }
    options = re.findall(r"(\w+) = null", read("conf/options.config"))
    parameters = schema_parameters()

    assert configured == {
        name: entry.get("default") for name, entry in parameters.items() if name not in options
    }


def test_nextflow_knows_the_same_limits_and_exports_as_python():
    assert f"def most = {MAX_ASSEMBLIES}\n" in read("lib/batches.nf")
    # The result folder always has the other two.
    for format in EXPORTERS.keys() - {"gff3", "spacers"}:
        assert re.match(schema_parameters()["export"]["pattern"], format)
        assert re.search(rf"[\[ ]'?{format}'?: '", read("modules/export_arrays.nf"))


@pytest.mark.parametrize("tool", [*TOOLS, "run"])
def test_a_galaxy_tool_has_its_commands_flags_choices_and_defaults(tool):
    wrapper = ElementTree.fromstring(read(f"galaxy/{tool}.xml"))
    command = re.sub("@[A-Z_]+@", lambda token: galaxy_macros()[token[0]].text, wrapper.findtext("command"))
    assert set(re.findall(FLAG, command)) <= actions(tool).keys()
    assert wrapper.find("expand[@macro='requirements']").get("tool") == tool
    assert f'<tool file="{tool}.xml"/>' in read("galaxy/tool_conf.xml")

    for parameter in expanded(wrapper.find("inputs")):
        if flag := parameter.get("argument"):
            assert flag.removeprefix("--").replace("-", "_") in command or parameter.get("name") in command
            offered = {option.get("value") for option in parameter.findall("option")}
            if offered:
                assert offered in [set(each.choices or each.option_strings) for each in actions(tool)[flag]]
            if value := parameter.get("value"):
                assert any(
                    str(each.default) == value or f"(default: {value})" in each.help
                    for each in actions(tool)[flag]
                )


def test_galaxy_finds_a_samples_status_in_its_column():
    assert f"cut -f {SAMPLES.names.index('status') + 1} " in galaxy_macros()["@KEEP_GOING@"].text


@cache
def imports(module):
    path = ROOT / "src" / module.replace(".", "/")
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    names = {module.rpartition(".")[0] or module}
    for node in ast.walk(ast.parse(path.read_text("utf-8"))) if path.exists() else ():
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {f"{node.module}.{alias.name}" for alias in node.names}
    return names


def libraries_of(tool):
    entries = ROOT.glob("src/crisprsift/cli/train_*.py") if tool == "train_model" else [Path(tool)]
    modules = [f"crisprsift.cli.{entry.stem}" for entry in entries]
    for module in modules:
        # The package itself loads its API only when asked for it, which no tool does.
        if module.startswith("crisprsift."):
            modules += imports(module) - set(modules)
    packages = {module.partition(".")[0] for module in modules} - {"crisprsift", "cython"}
    if "Bio" in packages:
        packages.add("numpy")  # Biopython needs it, so it comes from the layer that others share
    return {DISTRIBUTIONS.get(package, package) for package in packages - sys.stdlib_module_names}


def installed_in(stage):
    pattern = rf"^FROM (\S+) AS {stage}\n(.*?)(?=^FROM |\Z)"
    found = re.search(pattern, read("containers/Dockerfile"), re.DOTALL | re.MULTILINE)
    lines = re.findall(r"^RUN pip install (\w.*)", found[2], re.MULTILINE)
    return set(" ".join(lines).lower().split()) | (installed_in(found[1]) if "$" not in found[1] else set())


@pytest.mark.parametrize("tool", [*TOOLS, "run"])
def test_an_image_has_what_its_tool_imports_and_no_more(tool):
    installed = installed_in(tool)

    assert installed == libraries_of(tool) - NEVER_REACHED.get(tool, set())
    assert installed <= set(re.findall(r"^([\w-]+)==", read("requirements.txt"), re.MULTILINE))


def test_the_pipeline_lists_samples_in_an_image_that_can():
    assert libraries_of("list_samples") <= installed_in("classify")
