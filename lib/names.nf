// Written by scripts/sync_wrappers.py from the package.

def compression_extensions() {
    return ['gz', 'bgz', 'bz2', 'xz', 'zst']
}

def sequence_extensions() {
    return [['fna', 'fa', 'fasta', 'fas', 'fsa', 'gb', 'gbk', 'gbff', 'genbank', 'embl'], ['gff', 'gff3']]
}

def result_extensions() {
    return [['txt', 'out', 'gff', 'gff3', 'json', 'tsv', 'csv', 'tab', 'crisprs', 'crispr'], ['gb', 'gbk', 'gbff', 'genbank', 'embl']]
}

def names_in_a_run_folder() {
    return ['crisprs_all.tab', 'crisprs.gff', 'Complete_summary.csv', 'arguments.tab', 'genes.tab', 'hmmer.tab', 'cas_operons.tab', 'cas_operons_putative.tab', 'CRISPR_Cas.tab', 'Complete_Cas_summary.csv', 'Complete_Cassette_summary.csv', 'TSV', 'GFF']
}

def result_folder_files() {
    return ['arrays.tsv', 'repeats.tsv', 'rejected.tsv', 'samples.tsv', 'arrays.gff3', 'spacers.fna', 'run.json', 'report.html', 'systems.tsv', 'cas_genes.tsv', 'cas_proteins.faa']
}

def optional_result_files() {
    return ['systems.tsv', 'cas_genes.tsv', 'cas_proteins.faa']
}
