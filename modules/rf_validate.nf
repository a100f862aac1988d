include { flag_if ; write_version } from '../lib/shell'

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
    path 'versions.yml', emit: versions

    script:
    """
    rf_validate ${table} ${flag_if('--validator', validator)} ${task.ext.args ?: ''} \\
        --rejected ${meta.id}.invalid.tsv --provenance ${meta.id}.valid.json --output ${meta.id}.valid.tsv
    ${write_version(task.process, 'rf_validate')}
    """

    stub:
    """
    touch ${meta.id}.{valid.tsv,invalid.tsv,valid.json} versions.yml
    """
}
