include { write_sheet } from '../lib/shell'

process IMPORT_ARRAYS {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(fasta, stageAs: 'fasta*/*'), path(results, stageAs: 'arrays*/*')

    output:
    tuple val(meta), path("${meta.id}.imported.tsv"), emit: arrays

    script:
    """
    ${write_sheet(meta, [arrays: results, fasta: fasta])}
    import_arrays --sample-sheet sheet.tsv ${task.ext.args ?: ''} --output ${meta.id}.imported.tsv
    """

    stub:
    """
    touch ${meta.id}.imported.tsv
    """
}
