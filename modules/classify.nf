include { flag_if } from '../lib/shell'

process CLASSIFY {
    tag "${meta.id}"
    label 'process_low'

    input:
    tuple val(meta), path(table, stageAs: 'input/*')
    path model, stageAs: 'model/*'
    path reference, stageAs: 'reference/*'

    output:
    tuple val(meta), path("${meta.id}.tsv"), emit: calls
    tuple val(meta), path("${meta.id}.repeats.tsv"), emit: repeats, optional: true
    tuple val(meta), path("${meta.id}.json"), emit: record

    script:
    def source = meta.is_repeat_list ? "--repeats ${table}" : "${table} --repeats-output ${meta.id}.repeats.tsv"
    """
    classify ${source} ${flag_if('--model', model)} ${flag_if('--reference', reference)} \\
        --threads ${task.cpus} ${task.ext.args ?: ''} --provenance ${meta.id}.json --output ${meta.id}.tsv
    """

    stub:
    """
    touch ${meta.id}.{tsv,json}
    """
}
