"""Write the option blocks of the Nextflow pipeline and the Galaxy tools from the options classes.

Run it after changing an option: python scripts/sync_wrappers.py
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from crisprsift.core.options import DEFAULT_PRESET, Option, Options
from crisprsift.formats.importers.folders import TELLING_NAMES
from crisprsift.formats.importers.naming import FLAT_FILE_EXTENSIONS, RESULT_EXTENSIONS
from crisprsift.formats.samples import COMPRESSION_EXTENSIONS, GFF_EXTENSIONS, SEQUENCE_EXTENSIONS
from crisprsift.pipeline import STEPS
from crisprsift.results.tables import OPTIONAL_FILES, RESULT_FILES
from crisprsift.steps.base import Step
from crisprsift.steps.cas import FindCas
from crisprsift.steps.features import Featurize
from crisprsift.training.subtype_options import SubtypeTrainingOptions

ROOT = Path(__file__).parent.parent
NOTICE = "Written by scripts/sync_wrappers.py from the package."
# Galaxy breaks a longer label in mid-word.
MAX_LABEL_LENGTH = 75
PAPERS = {
    DEFAULT_PRESET: "crisprsift's defaults",
    "crisprclassify": "CRISPRclassify (Nethery et al. 2021)",
    "crf": "CRF (Wang and Liang 2017)",
}


class Group(NamedTuple):
    name: str
    title: str
    tool: str
    options: type[Options]
    needs: tuple[type[Options], ...] = ()
    """The options of other steps that this tool takes too."""

    def values(self) -> list[Option]:
        """Files are left to each wrapper, since the engine has to bring them to the job."""
        return [option for option in self.options.describe() if option.type is not Path]

    def preset_values(self, option: Option) -> dict[str, object]:
        """An option that some preset changes must stay empty in a form, or its default would win."""
        return {
            preset: values[option.name]
            for preset, values in self.options.PRESETS.items()
            if values.get(option.name, option.default) != option.default
        }

    def defaults_in_words(self, option: Option) -> str:
        values = {DEFAULT_PRESET: option.default, **self.preset_values(option)}
        return "; ".join(f"{name}: {_in_words(value)}" for name, value in values.items() if value is not None)


def _group(step: type[Step]) -> Group:
    needs = tuple(step.needs.values()) if step.needs_them_for else ()
    return Group(step.group, step.title.capitalize(), step.tool, step.options_type, needs)


NEXTFLOW_GROUPS = [_group(step) for step in STEPS.values()]
GROUPS = (
    *NEXTFLOW_GROUPS,
    _group(Featurize),
    _group(FindCas),
    Group("training", "Training", "train_model", SubtypeTrainingOptions),
)


def generated_files() -> dict[Path, str]:
    schema = ROOT / "nextflow_schema.json"
    return {
        schema: nextflow_schema(schema.read_text("utf-8")),
        ROOT / "conf/options.config": "\n".join(nextflow_config()) + "\n",
        ROOT / "lib/names.nf": nextflow_names(),
        ROOT / "galaxy/options.xml": galaxy_macros(),
    }


def nextflow_schema(current: str) -> str:
    """The pipeline's own groups of parameters stay as they are written there."""
    schema = json.loads(current)
    for group in NEXTFLOW_GROUPS:
        properties = {option.name: _schema_entry(group, option) for option in group.options.describe()}
        schema["$defs"][group.name] = {"title": group.title, "type": "object", "properties": properties}
    schema["allOf"] = [{"$ref": f"#/$defs/{name}"} for name in schema["$defs"]]
    return json.dumps(schema, indent=2) + "\n"


def _schema_entry(group: Group, option: Option) -> dict[str, object]:
    varies = bool(group.preset_values(option))
    folder_or_file = "directory-path" if option.metavar == "DIR" else "file-path"
    entry = {
        "type": {int: "integer", float: "number", bool: "boolean"}.get(option.type, "string"),
        "format": folder_or_file if option.type is Path else None,
        "description": option.help + (f" ({group.defaults_in_words(option)})" if varies else ""),
        "default": None if varies else option.default,
        "minimum": option.minimum,
        "maximum": option.maximum,
        "enum": option.choices,
    }
    return {key: value for key, value in entry.items() if value is not None}


def nextflow_config() -> Iterator[str]:
    yield f"// {NOTICE}\n\n// null leaves an option to the tool and its preset.\nparams {{"
    for group in NEXTFLOW_GROUPS:
        yield from (f"    {option.name} = null" for option in group.options.describe())
    yield "}\n\nprocess {"
    for group in NEXTFLOW_GROUPS:
        values = [
            each for kind in (group.options, *group.needs) for each in group._replace(options=kind).values()
        ]
        yield f"    withName: {group.tool.upper()} {{"
        yield "        ext = ["
        yield f"            presets: {list(group.options.PRESETS)},"
        yield f"            options: {[each.name for each in values if each.type is not bool]},"
        yield f"            switches: {[each.name for each in values if each.type is bool]},"
        yield "        ]\n    }"
    yield "}"


def nextflow_names() -> str:
    """A folder's files are those of the first list of extensions that any has."""
    lists = {
        "compression_extensions": COMPRESSION_EXTENSIONS,
        "sequence_extensions": (SEQUENCE_EXTENSIONS, GFF_EXTENSIONS),
        "result_extensions": (RESULT_EXTENSIONS, FLAT_FILE_EXTENSIONS),
        "names_in_a_run_folder": TELLING_NAMES,
        "result_folder_files": RESULT_FILES,
        "optional_result_files": OPTIONAL_FILES,
    }
    functions = (f"def {name}() {{\n    return {json.dumps(items)}\n}}\n" for name, items in lists.items())
    return "\n".join([f"// {NOTICE}\n", *functions]).replace('"', "'")


def galaxy_macros() -> str:
    """For each group: its form, the Cheetah that turns the form into flags, and its presets."""
    macros = ElementTree.Element("macros")
    macros.append(ElementTree.Comment(f" {NOTICE} "))
    for group in GROUPS:
        form = ElementTree.SubElement(macros, "xml", name=f"{group.name}_options")
        section = ElementTree.SubElement(form, "section", name=group.name, title=f"{group.title} settings")
        section.extend(_galaxy_parameter(group, option) for option in group.values())
        ElementTree.SubElement(section, "yield")
        flags = ElementTree.SubElement(macros, "token", name=f"@{group.name.upper()}_FLAGS@")
        lines = [line for option in group.values() for line in _galaxy_flag(group, option)]
        flags.text = "".join(f"\n        {line}" for line in lines) + "\n    "
        if group.options.PRESETS:
            ElementTree.SubElement(macros, "xml", name=f"{group.name}_preset").append(_galaxy_preset(group))
    ElementTree.indent(macros, "    ")
    return ElementTree.tostring(macros, "unicode") + "\n"


def _galaxy_preset(group: Group) -> ElementTree.Element:
    help = "A paper's values in place of the defaults. Settings that you fill in below still win."
    parameter = ElementTree.Element("param", argument="--preset", type="select", label="Preset", help=help)
    _add_choices(parameter, {name: PAPERS[name] for name in (DEFAULT_PRESET, *group.options.PRESETS)})
    return parameter


def _galaxy_parameter(group: Group, option: Option) -> ElementTree.Element:
    # A label is the help's first clause, without the command line's words on defaults.
    label, *rest = re.split("[:;] ", re.sub(r" \(default: .*\)", "", option.help), maxsplit=1)
    if len(label) > MAX_LABEL_LENGTH:
        label, rest = option.name.replace("_", " "), [label, *rest]
    notes = [_sentence(text) + "." for text in rest]
    varies = bool(group.preset_values(option))
    if varies and option.default is not None:
        notes.append(f"If not set, the preset decides ({group.defaults_in_words(option)}).")
    elif fallback := re.search(r"\(default: (.*)\)", option.help):
        notes.append(f"If not set: {fallback[1]}.")
    default = None if varies else option.default
    kind = {int: "integer", float: "float", bool: "boolean"}.get(option.type, "text")
    if option.choices or (option.type is bool and varies):
        kind = "select"
    attributes = {
        "argument": option.flag,
        "type": kind,
        "optional": "true" if default is None else None,
        "value": default if kind not in ("select", "boolean") else None,
        "checked": str(default).lower() if kind == "boolean" else None,
        "truevalue": option.flag if kind == "boolean" else None,
        "falsevalue": _negated(option) if kind == "boolean" else None,
        "min": option.minimum,
        "max": option.maximum,
        "label": _sentence(label),
        "help": " ".join(notes) or None,
    }
    parameter = ElementTree.Element("param", {k: str(v) for k, v in attributes.items() if v is not None})
    if option.choices:
        _add_choices(parameter, {choice: choice for choice in option.choices}, default)
    elif kind == "select":
        _add_choices(parameter, {option.flag: "Yes", _negated(option): "No"}, None)
    elif kind == "text":
        # The command quotes it, so it can stay as typed.
        ElementTree.SubElement(parameter, "sanitizer", sanitize="false")
    return parameter


def _add_choices(
    parameter: ElementTree.Element, labels: dict[str, str], selected: object = DEFAULT_PRESET
) -> None:
    for value, label in labels.items():
        marks = {"selected": "true"} if value == selected else {}
        ElementTree.SubElement(parameter, "option", {"value": value, **marks}).text = label


def _galaxy_flag(group: Group, option: Option) -> list[str]:
    value = f"${group.name}.{option.name}"
    if option.type is str and not option.choices:
        return [f"#if {value}", f"    {option.flag}=$shlex.quote(str({value}))", "#end if"]
    flag = value if option.type is bool else f"{option.flag} {value}"
    if option.default is not None and not group.preset_values(option):
        return [flag]
    return [f"#if str({value}) not in ('', 'None')", f"    {flag}", "#end if"]


def _negated(option: Option) -> str:
    return option.flag.replace("--", "--no-", 1)


def _sentence(text: str) -> str:
    return text if text.startswith("nt ") else text[0].upper() + text[1:]


def _in_words(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.write_text(text, "utf-8")
