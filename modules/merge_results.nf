process MERGE_RESULTS {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(parts, stageAs: 'parts/*')

    output:
    tuple val(meta), path('*.{tsv,gff3,fna,faa,json}'), emit: result

    script:
    """
    merge_results parts/* ${task.ext.args ?: ''} --output .
    """

    stub:
    """
    touch {arrays,repeats,rejected}.tsv arrays.gff3 spacers.fna run.json
    echo sample > samples.tsv
    """
}
