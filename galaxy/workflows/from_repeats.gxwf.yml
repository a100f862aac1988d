class: GalaxyWorkflow
label: "crisprsift: from repeats"
doc: Name the CRISPR-Cas subtype of each repeat in a list.
license: MIT
creator:
  - class: Organization
    name: The crisprsift contributors
inputs:
  Repeats:
    type: data
    doc: One repeat on each line, FASTA, or a table with a column named repeat.
outputs:
  Calls:
    outputSource: classify/calls
  Report:
    outputSource: report/page
steps:
  classify:
    tool_id: crisprsift_classify
    tool_version: 0.2.0+galaxy0
    doc: Name the subtypes.
    in:
      source|repeat_list: Repeats
    state:
      provenance: true
      source:
        kind: repeats
  report:
    tool_id: crisprsift_make_report
    tool_version: 0.2.0+galaxy0
    doc: Draw the report.
    in:
      table: classify/calls
      run_json: classify/record
