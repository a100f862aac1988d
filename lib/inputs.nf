// Where the files of --input and --arrays are. `crisprsift list_samples` makes samples of them.
// A sample is a map of its name and its files, `fasta` and `arrays`.

include { entries ; literal } from './files'
include { compression_extensions ; names_in_a_run_folder ; result_extensions ; sequence_extensions } from './names'

// For each of the two parameters: its `files`, and as `sheet` a lone file that only its content tells from a sheet.
def list_inputs(Map settings) {
    return [input: sequence_extensions(), arrays: result_extensions()].collectEntries { name, extensions ->
        def path = settings[name] ? literal(settings[name]) : null
        def may_be_sheet = path?.isFile() && !ends_in(path, sequence_extensions().flatten())
        [name, [files: path == null ? [] : list_files(name, settings[name], extensions), sheet: may_be_sheet ? path : null]]
    }
}

def list_files(name, text, List extensions) {
    def path = literal(text)
    def matches = path.exists() ? [path] : [file(text, type: 'any')].collectMany { found ->
        found instanceof List ? found.sort() : []
    }
    if (!matches) {
        error("--${name} ${text} matches no file")
    }
    return matches.collectMany { match ->
        !match.isDirectory() || (name == 'arrays' && is_one_run(match)) ? [match] : folder_files(match, extensions)
    }
}

// As CRISPRCasTyper writes for each assembly.
def is_one_run(folder) {
    return entries(folder).any { each -> each.name in names_in_a_run_folder() }
}

def folder_files(folder, List choices) {
    def shown = entries(folder).findAll { each -> !each.name.startsWith('.') }
    def files = choices.findResult { extensions -> shown.findAll { each -> ends_in(each, extensions) } ?: null }
    return files ?: error("${folder}: no file in this folder ends in .${choices.flatten().join(', .')}")
}

def ends_in(path, List extensions) {
    return path.name ==~ "(?is).+\\.(${extensions.join('|')})(\\.(${compression_extensions().join('|')}))*"
}

def paths_as_json(Map inputs) {
    return groovy.json.JsonOutput.toJson(inputs.collectEntries { name, input -> [name, input.files.collect { each -> each.toUriString() }] })
}

// The samples that list_samples wrote, with a file for each path.
def located_samples(listed, Map inputs) {
    def known = inputs.values().collectMany { input -> input.files }.collectEntries { each -> [each.toUriString(), each] }
    return new groovy.json.JsonSlurper().parseText(listed.text).collect { sample ->
        [name: sample.name] + ['fasta', 'arrays'].findAll { column -> sample[column] }.collectEntries { column ->
            def entry = sample[column]
            def path = entry.sheet ? locate(entry.path, inputs[entry.sheet].sheet) : known[entry.path] ?: literal(entry.path)
            if (path.name =~ /[\x00-\x1f]/) {
                error("sample ${sample.name}: a file's name can't hold a tab or line break")
            }
            [column, path]
        }
    }
}

// Beside the sheet, or else from the folder of the launch.
def locate(text, sheet) {
    def path = text.replaceFirst('^~(?=/)', java.util.regex.Matcher.quoteReplacement(System.getProperty('user.home')))
    def beside = path =~ /^(\/|\w+:\/\/)/ ? literal(path) : sheet.parent.resolve(path)
    return !beside.exists() && literal(path).exists() ? literal(path) : beside
}
