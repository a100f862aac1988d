- doc: A plain list
  job:
    Repeats:
      class: File
      path: ../test-data/repeats.txt
      filetype: txt
  outputs:
    Calls:
      asserts:
        - that: has_text_matching
          expression: '\nGTGTTCCCCGCGCCAGCGGGGATAAACCG\tI-E\t'
        - that: has_text_matching
          expression: '\nGAAGTCTATCAGGGTTTTTGAGAACTGAACCCCAGC\tII-C\t'
    Report:
      asserts:
        - that: has_text_matching
          expression: 'II-C'
