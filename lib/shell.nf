// The pieces of shell that modules share.

def quote(text) {
    return "'" + text.toString().replace("'", "'\\''") + "'"
}

def flag_if(flag, path) {
    return path ? "${flag} ${path}" : ''
}

// Commands that write sheet.tsv for the staged files of `meta.samples`. `columns` maps a heading to its files.
def write_sheet(meta, Map columns) {
    def staged = columns.collectEntries { column, files -> [column, (files instanceof Path ? [files] : files).iterator()] }
    def links = []
    def rows = meta.samples.collect { sample ->
        def paths = columns.keySet().collect { column ->
            def listed = sample[column]
            if (!listed) {
                return ''
            }
            // The tool reports a file that isn't there, as it would outside the pipeline.
            if (!listed.exists) {
                return "missing/${listed.name}"
            }
            // samples.tsv records a file's name, so one that was staged under a safe name gets its own back.
            def path = staged[column].next().toString()
            def named = path.take(path.lastIndexOf('/') + 1) + listed.name
            if (named != path) {
                links << "ln -s ${quote('../' + path)} ${quote(named)}"
            }
            named
        }
        [sample.name] + paths
    }
    def lines = ([['sample'] + columns.keySet()] + rows).collect { cells ->
        quote(cells.collect { cell -> '"' + cell.replace('"', '""') + '"' }.join('\t'))
    }
    return (links + "printf '%s\\n' ${lines.join(' ')} > sheet.tsv").join('; ')
}
