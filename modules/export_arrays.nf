process EXPORT_ARRAYS {
    tag "${format}"
    label 'process_single'

    input:
    tuple val(meta), path(result, stageAs: 'result/*')
    each format

    output:
    tuple val(meta), path('export/*'), emit: export

    script:
    def name = [bed: 'arrays.bed', repeats: 'repeats.fna', arrays: 'arrays.fna', minced: 'minced.txt', 'minced-gff': 'minced.gff', csv: 'crisprclassify.csv'][format]
    def per_repeat = format == 'csv' ? '--per-repeat result/repeats.tsv' : ''
    """
    mkdir export
    export_arrays result/arrays.tsv --format ${format} ${per_repeat} ${task.ext.args ?: ''} --output export/${name}
    """

    stub:
    """
    mkdir export
    touch export/${format}
    """
}
