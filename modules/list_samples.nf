include { flag_if } from '../lib/shell'

process LIST_SAMPLES {
    label 'process_single'

    input:
    tuple val(meta), path(paths), path(input_copy, stageAs: 'input/sheet'), path(arrays_copy, stageAs: 'arrays/sheet')

    output:
    tuple val(meta), path('samples.json'), path('problem.txt'), emit: samples

    script:
    """
    ${listing(paths, input_copy, arrays_copy)}
    """

    stub:
    """
    # The real samples, which decide the batches, or a made-up one where the package isn't installed.
    if classify --version; then
        ${listing(paths, input_copy, arrays_copy)}
    else
        echo '[{"name": "stub", "fasta": {"path": "stub.fna"}}]' > samples.json
        touch problem.txt
    fi
    """
}

// A refusal (exit code 1 or 2) is an output, so that the workflow can tell it in one line.
def listing(paths, input_copy, arrays_copy) {
    def copies = "${flag_if('--input-copy', input_copy)} ${flag_if('--arrays-copy', arrays_copy)}"
    def on_failure = 'code=$?; [ $code -le 2 ] || { cat problem.txt >&2; exit $code; }'
    return "crisprsift list_samples ${paths} ${copies} > samples.json 2> problem.txt || { ${on_failure}; }"
}
