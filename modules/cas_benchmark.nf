include { flag_if ; write_sheet } from '../lib/shell'

// Given no systems, it searches the assemblies itself, as blastx must: that looks only beside the arrays.
process CAS_BENCHMARK {
    tag "${meta.id}"
    label 'process_medium'

    input:
    tuple val(meta), path(table), path(systems, stageAs: 'systems/*'), path(fasta, stageAs: 'fasta*/*')
    path proteins, stageAs: 'proteins/*'

    output:
    tuple val(meta), path("${meta.id}.typed.tsv"), emit: arrays
    tuple val(meta), path("${meta.id}.{systems,genes}.tsv"), emit: found, optional: true
    tuple val(meta), path("${meta.id}.typed.json"), emit: record

    script:
    def search = "--sample-sheet sheet.tsv ${meta.is_circular ? '--circular' : ''} --systems-output ${meta.id}.systems.tsv --genes-output ${meta.id}.genes.tsv"
    """
    ${systems ? '' : write_sheet(meta, [fasta: fasta])}
    cas_benchmark ${table} ${flag_if('--systems', systems) ?: search} ${flag_if('--proteins', proteins)} \\
        --threads ${task.cpus} ${task.ext.args ?: ''} --provenance ${meta.id}.typed.json --output ${meta.id}.typed.tsv
    """

    stub:
    """
    touch ${meta.id}.{typed.tsv,typed.json}
    """
}
