name: crisprsift
description: Find CRISPR arrays, reject look-alikes and name their subtypes
long_description: |
  crisprsift finds CRISPR arrays in assembled genomes and metagenomes, rejects look-alikes, and names each
  array's CRISPR-Cas subtype from its repeat, so it works where the cas genes were lost to a contig break.
categories:
  - Genome annotation
  - Metagenomics
  - Sequence Analysis
type: unrestricted
exclude:
  - tool_conf.xml
  - workflows
