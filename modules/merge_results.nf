include { write_version } from '../lib/shell'

process MERGE_RESULTS {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(parts, stageAs: 'parts/*')

    output:
    tuple val(meta), path('*.{tsv,gff3,fna,json}'), emit: result
    path 'versions.yml', emit: versions

    script:
    """
    merge_results parts/* ${task.ext.args ?: ''} --output .
    ${write_version(task.process, 'merge_results')}
    """

    stub:
    """
    touch {arrays,repeats,rejected}.tsv arrays.gff3 spacers.fna run.json versions.yml
    echo sample > samples.tsv
    """
}
