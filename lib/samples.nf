// Which files are read, and what each one's sample is called: the rules of crisprsift.formats.samples.
// A sample is a map of its name and its files, `fasta` and `arrays`.

include { compression_extensions ; literal } from './files'

def sequence_extensions() {
    return ['fna', 'fa', 'fasta', 'fas', 'fsa', 'gb', 'gbk', 'gbff', 'genbank', 'embl']
}

def result_extensions() {
    return ['txt', 'out', 'gff', 'gff3', 'json', 'tsv', 'csv', 'tab', 'crisprs', 'crispr']
}

def assemblies(input) {
    def path = literal(input)
    def headings = [fasta: ['fasta', 'file', 'path', 'assembly', 'genome']]
    def samples = read_sheet(path, headings)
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
    def listed = read_sheet(literal(input), headings)?.collect { sample ->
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

// The samples of a sheet as spreadsheets save it, or null if this isn't one. `headings` gives each file
// column's possible headings, the best first; the first column is required.
def read_sheet(sheet, Map headings) {
    def extension = sheet.extension.toLowerCase()
    if (!sheet.isFile() || extension in compression_extensions() + sequence_extensions()) {
        return null
    }
    def all = [name: ['sample', 'sample_id', 'sample_name', 'name']] + headings
    def required = all.keySet().take(2)
    def header = with_text(sheet) { reader -> find_header(reader, all, required) }
    if (!header) {
        return null
    }
    def lines = with_text(sheet) { reader -> reader.readLines() }
    def samples = lines.indexed(1).drop(header.number).findResults { number, line ->
        def cells = split_row(line, header.separator)
        if (!cells.any() || cells == header.cells) {
            return null
        }
        if (cells.drop(header.cells.size()).any()) {
            error("${sheet}, line ${number}: ${cells.size()} cells, where the header has ${header.cells.size()}")
        }
        header.positions.collectEntries { column, at ->
            if (!cells[at] && column in required) {
                error("${sheet}, line ${number}: ${header.cells[at]} is empty")
            }
            [column, column == 'name' ? cells[at] : cells[at] ? locate(cells[at], sheet) : null]
        }
    }
    return samples.toList() ?: error("${sheet}: the sample sheet has no rows")
}

def with_text(path, Closure action) {
    def mark = path.withInputStream { stream -> [stream.read(), stream.read()] }
    def encoding = mark in [[0xFF, 0xFE], [0xFE, 0xFF]] ? 'UTF-16' : 'UTF-8'
    return path.withInputStream { stream -> stream.withReader(encoding, action) }
}

def find_header(reader, Map headings, required) {
    def max_title_lines = 50
    return (1..max_title_lines).findResult { number ->
        def line = reader.readLine() ?: ''
        ['\t', ',', ';', '|'].findResult { separator ->
            def cells = split_row(line, separator)
            def keys = cells.collect { cell -> cell.replaceFirst(/^#+\s*/, '').replaceAll(/[\s-]+/, '_').toLowerCase() }
            def positions = headings
                .collectEntries { column, names -> [column, keys.indexOf(names.find { name -> name in keys })] }
                .findAll { _column, at -> at >= 0 }
            positions.keySet().containsAll(required) ? [number: number, separator: separator, cells: cells, positions: positions] : null
        }
    }
}

def split_row(line, separator) {
    def cell = "\\G *(?:\"((?:[^\"]++|\"\")*+)\" *|([^${separator}]*))[${separator}]"
    return (line.replace('\uFEFF', '') + separator).findAll(cell) { _whole, quoted, plain ->
        (quoted?.replace('""', '"') ?: plain ?: '').trim()
    }
}

// Beside the sheet, or else from the folder of the launch.
def locate(text, sheet) {
    def path = text.replaceFirst('^~(?=/)', java.util.regex.Matcher.quoteReplacement(System.getProperty('user.home')))
    def beside = path =~ /^(\/|\w+:\/\/)/ ? literal(path) : sheet.parent.resolve(path)
    return !beside.exists() && literal(path).exists() ? literal(path) : beside
}
