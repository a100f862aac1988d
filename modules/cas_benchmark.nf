include { flag_if ; write_sheet } from '../lib/shell'

process CAS_BENCHMARK {
    tag "${meta.id}"
    label 'process_medium'

    input:
    tuple val(meta), path(table), path(fasta, stageAs: 'fasta*/*')
    path database, stageAs: 'database/*'
    path proteins, stageAs: 'proteins/*'

    output:
    tuple val(meta), path("${meta.id}.typed.tsv"), emit: arrays
    tuple val(meta), path("${meta.id}.typed.json"), emit: record

    script:
    """
    ${write_sheet(meta, [fasta: fasta])}
    cas_benchmark ${table} --sample-sheet sheet.tsv ${flag_if('--database', database)} ${flag_if('--proteins', proteins)} \\
        --threads ${task.cpus} ${task.ext.args ?: ''} --provenance ${meta.id}.typed.json --output ${meta.id}.typed.tsv
    """

    stub:
    """
    touch ${meta.id}.{typed.tsv,typed.json}
    """
}
