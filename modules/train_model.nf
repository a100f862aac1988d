process TRAIN_MODEL {
    tag "${meta.id}"
    label 'process_medium'

    input:
    tuple val(meta), path(table, stageAs: 'input/*')

    output:
    tuple val(meta), path("${meta.id}"), emit: model

    script:
    """
    train_model subtype ${table} --threads ${task.cpus} ${task.ext.args ?: ''} --output ${meta.id}
    """

    stub:
    """
    mkdir ${meta.id}
    """
}
