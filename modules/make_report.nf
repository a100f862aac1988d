include { write_sheet } from '../lib/shell'

process MAKE_REPORT {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(result, stageAs: 'result/*'), path(fasta, stageAs: 'fasta*/*')

    output:
    tuple val(meta), path("${meta.id}.html"), emit: report

    script:
    def source = meta.is_repeat_list ? "result/${meta.id}.tsv --run-json result/${meta.id}.json" : 'result'
    """
    ${meta.samples ? write_sheet(meta, [fasta: fasta]) : ''}
    make_report ${source} ${meta.samples ? '--sample-sheet sheet.tsv' : ''} ${task.ext.args ?: ''} --output ${meta.id}.html
    """

    stub:
    """
    touch ${meta.id}.html
    """
}
