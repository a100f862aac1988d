// Sample sheets, by the rules of crisprsift.formats.delimited.

include { compression_extensions ; literal } from './files'

// The samples of a sheet as spreadsheets save it, or null if this isn't one. `headings` gives each file
// column's possible headings, the best first; the first column is required.
def read_sheet(sheet, Map headings, List other_extensions) {
    def extension = sheet.extension.toLowerCase()
    if (!sheet.isFile() || extension in compression_extensions() + other_extensions) {
        return null
    }
    def all = [name: ['sample', 'sample_id', 'sample_name', 'name']] + headings
    def required = all.keySet().take(2)
    def header = with_text(sheet) { reader -> find_header(reader, all, required) }
    if (!header) {
        return null
    }
    def lines = with_text(sheet) { reader -> reader.readLines() }
    def samples = whole_rows(lines.indexed(1).drop(header.number), header.separator).findResults { number, line ->
        def cells = split_row(line, header.separator)
        if (!((line + header.separator) ==~ "\uFEFF?(?:${cell_pattern(header.separator)})*+")) {
            error("${sheet}, line ${number}: a quote is not closed properly")
        }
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
    return path.withInputStream { stream -> action.call(stream.newReader(encoding)) }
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

// A quoted cell may run over several lines. Each row keeps the number of its first.
def whole_rows(Map lines, separator) {
    def rows = [:]
    def unfinished = []
    lines.each { number, line ->
        def first = unfinished ? unfinished.pop() : number
        rows[first] = first == number ? line : rows[first] + '\n' + line
        if (rows[first] ==~ "(?:${cell_pattern(separator)})*+ *\"(?:[^\"]++|\"\")*+") {
            unfinished << first
        }
    }
    return rows
}

// A quoted or a plain cell, with the separator after it.
def cell_pattern(separator) {
    return " *+(?:\"((?:[^\"]++|\"\")*+)\" *|(?!\")([^${separator}]*))[${separator}]"
}

def split_row(line, separator) {
    return (line.replace('\uFEFF', '') + separator).findAll('\\G' + cell_pattern(separator)) { _whole, quoted, plain ->
        (quoted?.replace('""', '"') ?: plain ?: '').trim()
    }
}

// Beside the sheet, or else from the folder of the launch.
def locate(text, sheet) {
    def path = text.replaceFirst('^~(?=/)', java.util.regex.Matcher.quoteReplacement(System.getProperty('user.home')))
    def beside = path =~ /^(\/|\w+:\/\/)/ ? literal(path) : sheet.parent.resolve(path)
    return !beside.exists() && literal(path).exists() ? literal(path) : beside
}
