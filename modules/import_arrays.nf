include { write_sheet ; write_version } from '../lib/shell'

process IMPORT_ARRAYS {
    tag "${meta.id}"
    label 'process_single'

    input:
    tuple val(meta), path(fasta, stageAs: 'fasta*/*'), path(results, stageAs: 'arrays*/*')

    output:
    tuple val(meta), path("${meta.id}.imported.tsv"), emit: arrays
    path 'versions.yml', emit: versions

    script:
    """
    ${write_sheet(meta, [arrays: results, fasta: fasta])}
    import_arrays --sample-sheet sheet.tsv ${task.ext.args ?: ''} --output ${meta.id}.imported.tsv
    ${write_version(task.process, 'import_arrays')}
    """

    stub:
    """
    touch ${meta.id}.imported.tsv versions.yml
    """
}
