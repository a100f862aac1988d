// Which files are read, and what each one's sample is called: the rules of crisprsift.formats.samples.
// A sample is a map of its name and its files, `fasta` and `arrays`.

include { compression_extensions ; literal } from './files'
include { read_sheet } from './sheets'

def sequence_extensions() {
    return ['fna', 'fa', 'fasta', 'fas', 'fsa', 'gb', 'gbk', 'gbff', 'genbank', 'embl']
}

def result_extensions() {
    return ['txt', 'out', 'gff', 'gff3', 'json', 'tsv', 'csv', 'tab', 'crisprs', 'crispr']
}

def assemblies(input) {
    def path = literal(input)
    def headings = [fasta: ['fasta', 'file', 'path', 'assembly', 'genome']]
    def samples = read_sheet(path, headings, sequence_extensions())
    if (samples == null && path.isFile() && path.extension.toLowerCase() in ['csv', 'tsv']) {
        error("${input}: no header line with the columns sample and fasta")
    }
    return with_own_names(samples ?: list_files('--input', input, sequence_extensions()).collect { each ->
        [name: sample_name(each, sequence_extensions()), fasta: each]
    }, 'fasta')
}

// Another detector's results, each with its assembly if there is one.
def imports(input, List assemblies) {
    def by_name = assemblies.collectEntries { sample -> [sample.name, sample] }
    def headings = [arrays: ['arrays', 'result', 'results', 'file', 'path'], fasta: ['fasta']]
    def listed = read_sheet(literal(input), headings, sequence_extensions())?.collect { sample ->
        sample.fasta || !by_name ? sample : sample + [fasta: assembly_of(sample, by_name).fasta]
    }
    return with_own_names(listed ?: list_files('--arrays', input, result_extensions()).collect { each ->
        def sample = [name: sample_name(each, result_extensions() + sequence_extensions()), arrays: each]
        by_name ? sample + assembly_of(sample, by_name) : sample
    }, 'arrays')
}

// The only assembly, or the one with the longest name that the result's starts with: K12 for K12_minced.
def assembly_of(sample, Map by_name) {
    def name = sample.name
    def prefixes = (name.size()..0).findAll { end -> end == name.size() || name[end] in ['.', '_', '-'] }
    def match = by_name.size() == 1 ? by_name.values()[0] : prefixes.findResult { end -> by_name[name.take(end)] }
    return match ?: error("no --input file is named like ${sample.arrays}: pair them in a sheet with the columns sample, arrays and fasta")
}

def list_files(flag, input, List extensions) {
    def path = literal(input)
    def matches = path.exists() ? [path] : [file(input.toString(), type: 'any')].collectMany { found ->
        found instanceof List ? found.sort() : []
    }
    if (!matches) {
        error("${flag} ${input} matches no file")
    }
    return matches.collectMany { match -> match.isDirectory() ? folder_files(match, extensions) : [match] }
}

def folder_files(folder, List extensions) {
    def files = folder.listFiles().findAll { each ->
        def stem = strip(each.name, compression_extensions())
        !each.name.startsWith('.') && strip(stem, extensions) != stem
    }
    return files.sort() ?: error("${folder}: no file in this folder ends in .${extensions.join(', .')}")
}

def sample_name(path, List extensions) {
    return strip(strip(path.name, compression_extensions()), extensions).trim()
}

def strip(name, List extensions) {
    return name.replaceFirst("(?i)(?<=.)(\\.(${extensions.join('|')}))+\$", '')
}

def with_own_names(List samples, column) {
    def seen = [:]
    samples.each { sample ->
        if (!sample.name || (sample.name + sample[column].name) =~ /[\x00-\x1f]/) {
            error("${sample[column]}: a sample's name and file name can't be empty or hold a tab or line break")
        }
        if (seen.containsKey(sample.name)) {
            error("${seen[sample.name]} and ${sample[column]} are both sample ${sample.name}: give them two names in a sample sheet")
        }
        seen[sample.name] = sample[column]
    }
    return samples
}
