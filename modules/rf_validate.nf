include { flag_if } from '../lib/shell'

process RF_VALIDATE {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(table)
    path validator, stageAs: 'validator/*'

    output:
    tuple val(meta), path("${meta.id}.valid.tsv"), emit: arrays
    tuple val(meta), path("${meta.id}.invalid.tsv"), emit: rejected
    tuple val(meta), path("${meta.id}.valid.json"), emit: record

    script:
    """
    rf_validate ${table} ${flag_if('--validator', validator)} ${task.ext.args ?: ''} \\
        --rejected ${meta.id}.invalid.tsv --provenance ${meta.id}.valid.json --output ${meta.id}.valid.tsv
    """

    stub:
    """
    touch ${meta.id}.{valid.tsv,invalid.tsv,valid.json}
    """
}
