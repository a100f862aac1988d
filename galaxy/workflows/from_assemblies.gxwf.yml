class: GalaxyWorkflow
label: "crisprsift: from assemblies"
doc: Find, validate and subtype the CRISPR arrays of a list of assemblies, step by step.
license: MIT
creator:
  - class: Organization
    name: The crisprsift contributors
inputs:
  Assemblies:
    type: collection
    collection_type: list
    doc: Genomes or metagenomes. Each element is a sample.
outputs:
  Arrays:
    outputSource: merge/arrays
  Distinct repeats:
    outputSource: merge/repeats
  Rejected:
    outputSource: merge/rejected
  Samples:
    outputSource: merge/samples
  GFF3:
    outputSource: merge/gff3
  Spacers:
    outputSource: merge/spacers
  Record:
    outputSource: merge/record
  Report:
    outputSource: report/page
steps:
  find:
    tool_id: crisprsift_find_arrays
    tool_version: 0.2.0+galaxy0
    doc: Find candidates.
    in:
      fasta: Assemblies
    state:
      provenance: true
  filter:
    tool_id: crisprsift_filter_arrays
    tool_version: 0.2.0+galaxy0
    doc: Reject look-alikes by rule.
    in:
      table: find/arrays
    state:
      provenance: true
  validate:
    tool_id: crisprsift_rf_validate
    tool_version: 0.2.0+galaxy0
    doc: Score the rest with the random forest.
    in:
      table: filter/arrays
    state:
      provenance: true
  featurize:
    tool_id: crisprsift_featurize
    tool_version: 0.2.0+galaxy0
    doc: Compute each repeat's features.
    in:
      table: validate/arrays
  classify:
    tool_id: crisprsift_classify
    tool_version: 0.2.0+galaxy0
    doc: Name the subtypes.
    in:
      source|table: featurize/repeat_features
    state:
      provenance: true
      source:
        kind: arrays
  merge:
    tool_id: crisprsift_merge_results
    tool_version: 0.2.0+galaxy0
    doc: Gather the steps' tables.
    in:
      tables: classify/calls
    state:
      others:
        - datasets:
            - $link: find/samples
            - $link: find/record
            - $link: filter/rejected
            - $link: filter/record
            - $link: validate/rejected
            - $link: validate/record
            - $link: classify/repeats
            - $link: classify/record
  report:
    tool_id: crisprsift_make_report
    tool_version: 0.2.0+galaxy0
    doc: Draw the report.
    in:
      table: merge/arrays
      repeats: merge/repeats
      rejected: merge/rejected
      samples: merge/samples
      run_json: merge/record
      fasta: Assemblies
