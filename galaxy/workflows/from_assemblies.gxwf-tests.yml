- doc: A list with a compressed element and an awkward name
  job:
    Assemblies:
      class: Collection
      collection_type: list
      elements:
        - class: File
          identifier: Ana's $HOME; 1.fna
          path: ../test-data/A.aeolicus.fna
          filetype: fasta
        - class: File
          identifier: C.diphtheriae
          path: ../test-data/C.diphtheriae.fna.gz
          filetype: fasta.gz
  outputs:
    Arrays:
      asserts:
        - that: has_text_matching
          expression: '\nAna_s__HOME__1\taquifex_3\t'
        - that: has_text_matching
          expression: '\nC\.diphtheriae\tdiphtheriae_1\t.*\tII-C\tII-C\t'
    Samples:
      asserts:
        - that: has_text_matching
          expression: '\t4\t116000\tok\t\t[5-9]\t'
        - that: has_text_matching
          expression: '\t1\t45000\tok\t\t1\t'
    Record:
      asserts:
        - that: has_text_matching
          expression: '"find_arrays"'
        - that: has_text_matching
          expression: '"rf_validate"'
        - that: has_text_matching
          expression: '"classify"'
    Report:
      asserts:
        - that: has_text_matching
          expression: 'assembly-1'
