include { flag_if ; write_sheet } from '../lib/shell'

process FIND_ARRAYS {
    tag "${meta.id}"
    label 'process_low'

    input:
    tuple val(meta), path(fasta, stageAs: 'fasta*/*')
    path validator, stageAs: 'validator/*'

    output:
    tuple val(meta), path("${meta.id}.found.tsv"), emit: arrays
    tuple val(meta), path("${meta.id}.samples.tsv"), emit: samples
    tuple val(meta), path("${meta.id}.found.json"), emit: record

    script:
    """
    ${write_sheet(meta, [fasta: fasta])}
    # Exit code 1 with outputs means that a sample failed, and is listed as such.
    find_arrays --sample-sheet sheet.tsv --keep-going --threads ${task.cpus} \\
        ${flag_if('--validator', validator)} ${task.ext.args ?: ''} \\
        --samples ${meta.id}.samples.tsv --provenance ${meta.id}.found.json --output ${meta.id}.found.tsv \\
        || { code=\$?; [ \$code = 1 ] && [ -f ${meta.id}.found.tsv ] || exit \$code; }
    """

    stub:
    """
    touch ${meta.id}.{found.tsv,samples.tsv,found.json}
    """
}
