process FILTER_ARRAYS {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(table)

    output:
    tuple val(meta), path("${meta.id}.filtered.tsv"), emit: arrays
    tuple val(meta), path("${meta.id}.filtered_out.tsv"), emit: rejected
    tuple val(meta), path("${meta.id}.filtered.json"), emit: record

    script:
    """
    filter_arrays ${table} ${task.ext.args ?: ''} \\
        --rejected ${meta.id}.filtered_out.tsv --provenance ${meta.id}.filtered.json --output ${meta.id}.filtered.tsv
    """

    stub:
    """
    touch ${meta.id}.{filtered.tsv,filtered_out.tsv,filtered.json}
    """
}
