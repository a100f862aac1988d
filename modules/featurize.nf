include { write_version } from '../lib/shell'

process FEATURIZE {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(table)

    output:
    tuple val(meta), path("${meta.id}.features.tsv.gz"), emit: features
    path 'versions.yml', emit: versions

    script:
    """
    featurize ${table} ${task.ext.args ?: ''} --output ${meta.id}.features.tsv.gz
    ${write_version(task.process, 'featurize')}
    """

    stub:
    """
    touch ${meta.id}.features.tsv.gz versions.yml
    """
}
