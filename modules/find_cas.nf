include { flag_if ; write_sheet } from '../lib/shell'

process FIND_CAS {
    tag "${meta.id}"
    label 'process_medium'

    input:
    tuple val(meta), path(fasta, stageAs: 'fasta*/*')
    path database, stageAs: 'database/*'

    output:
    tuple val(meta), path("${meta.id}.systems.tsv"), emit: systems
    tuple val(meta), path("${meta.id}.genes.tsv"), emit: genes
    tuple val(meta), path("${meta.id}.systems.json"), emit: record

    script:
    """
    ${write_sheet(meta, [fasta: fasta])}
    # Exit code 1 with outputs means that a sample failed, which the search for arrays reports too.
    find_cas --sample-sheet sheet.tsv --keep-going --threads ${task.cpus} \\
        ${flag_if('--database', database)} ${meta.is_circular ? '--circular' : ''} ${task.ext.args ?: ''} \\
        --genes ${meta.id}.genes.tsv --provenance ${meta.id}.systems.json --output ${meta.id}.systems.tsv \\
        || { code=\$?; [ \$code = 1 ] && [ -f ${meta.id}.systems.tsv ] || exit \$code; }
    """

    stub:
    """
    touch ${meta.id}.{systems.tsv,genes.tsv,systems.json}
    """
}
