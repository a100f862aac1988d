include { write_version } from '../lib/shell'

process TRAIN_MODEL {
    tag "${meta.id}"
    label 'process_medium'

    input:
    tuple val(meta), path(table, stageAs: 'input/*')

    output:
    tuple val(meta), path("${meta.id}"), emit: model
    path 'versions.yml', emit: versions

    script:
    """
    train_model subtype ${table} --threads ${task.cpus} ${task.ext.args ?: ''} --output ${meta.id}
    ${write_version(task.process, 'train_model')}
    """

    stub:
    """
    mkdir ${meta.id}
    touch versions.yml
    """
}
