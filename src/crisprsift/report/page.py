"""The template, styles, scripts and data, joined into one file."""

import base64
import hashlib
import re
from collections.abc import Sequence
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any, TextIO

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from crisprsift import __version__
from crisprsift.core.subtypes import is_subtype
from crisprsift.core.systems import UNTYPED
from crisprsift.formats.columns import added_cells
from crisprsift.formats.samples import Sample
from crisprsift.report import payload
from crisprsift.report.assemblies import embeddable_assemblies
from crisprsift.report.downloads import downloads
from crisprsift.report.findings import Findings
from crisprsift.report.options import ReportOptions
from crisprsift.report.selection import pick_detailed

ASSETS = Path(__file__).parent
# Rows of the plain table, for a mail preview or a Galaxy server that removes scripts.
MAX_PLAIN_ROWS = 500

_IMPORT = re.compile(r'^import [^;]* from "\./([^"]+)";\n', re.MULTILINE)


def templates(*folders: Path) -> Environment:
    """Templates may include the report's own, and its styles."""
    environment = Environment(
        loader=FileSystemLoader([*folders, ASSETS / "templates", ASSETS / "styles"]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.globals["version"] = __version__
    return environment


def write_page(
    findings: Findings,
    samples: Sequence[Sample],
    options: ReportOptions,
    stream: TextIO,
    is_strict: bool = True,
) -> None:
    detailed = pick_detailed(findings.arrays, options)
    budget = round(options.report_sequence_mb * 1_000_000)
    assemblies = dict(embeddable_assemblies(samples, findings, detailed, budget, is_strict))
    blocks = {
        "overview": payload.pack(payload.overview(findings, detailed, assemblies)),
        "details": payload.pack(payload.details(findings, detailed)),
        "rejected": payload.pack(payload.rejected(findings)),
        **{name: payload.pack(content) for name, content in downloads(findings, detailed).items()},
        **{f"assembly-{at}": payload.pack_assembly(each) for at, each in enumerate(assemblies.values())},
    }
    script = _bundled_scripts()
    page = templates().get_template("report.html")
    stream.writelines(
        page.generate(
            findings=findings,
            options=options,
            n_detailed=len(detailed),
            n_assemblies=len(assemblies),
            blocks=blocks,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            **_headline(findings),
        )
    )


def _headline(findings: Findings) -> dict[str, Any]:
    """What the page says without its scripts."""
    rows = [*(findings.repeat_list or ()), *map(added_cells, findings.arrays)]
    subtypes = [call for row in rows if (call := row.get("call") or row.get("subtype"))]
    return {
        "names": findings.sample_names(),
        "failed": [cells for cells in findings.samples or () if cells["status"] == "error"],
        "n_rows": len(rows),
        "n_spacers": sum(array.n_spacers for array in findings.arrays),
        "n_confident": sum(map(is_subtype, subtypes)) if subtypes else None,
        "n_systems": sum(system.subtype != UNTYPED for system in findings.systems or ()),
        "n_novel": sum(row.get("novel") == "yes" for row in rows),
        "knows_novelty": any(row.get("novel") for row in rows),
        "max_plain_rows": MAX_PLAIN_ROWS,
    }


def _bundled_scripts() -> str:
    """The modules as one, each after those that it imports: a page without requests can't fetch them."""
    modules = {path.name: path.read_text("utf-8") for path in sorted((ASSETS / "scripts").glob("*.js"))}
    order = TopologicalSorter({name: _IMPORT.findall(source) for name, source in modules.items()})
    return "\n".join(_IMPORT.sub("", modules[name]) for name in order.static_order())
