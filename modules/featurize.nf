process FEATURIZE {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(table)

    output:
    tuple val(meta), path("${meta.id}.features.tsv.gz"), emit: features

    script:
    """
    featurize ${table} ${task.ext.args ?: ''} --output ${meta.id}.features.tsv.gz
    """

    stub:
    """
    touch ${meta.id}.features.tsv.gz
    """
}
