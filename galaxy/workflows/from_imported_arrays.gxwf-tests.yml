- doc: MinCED's GFF, which lacks the spacers
  job:
    Results:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: C.diphtheriae_minced
          path: ../test-data/minced.gff
          filetype: gff3
    Assemblies:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: C.diphtheriae
          path: ../test-data/C.diphtheriae.fna.gz
          filetype: fasta.gz
  outputs:
    Arrays:
      asserts:
        - that: has_text_matching
          expression: '\nC\.diphtheriae\tdiphtheriae_1\t.*\tminced.*\tII-C\tII-C\t'
    Spacers:
      asserts:
        - that: has_text_matching
          expression: '>C.diphtheriae'
