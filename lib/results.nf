// The files of the result folder, which may not replace an input.

include { literal ; real_path } from './files'
include { result_folder_files } from './names'

def result_files(Map settings) {
    return settings.repeats
        ? ['repeat_calls.tsv', 'repeat_calls.json', 'repeat_calls.html']
        : result_folder_files()
}

def refuse_overwrite(Map settings, List inputs) {
    def existing = result_files(settings).collect { name -> literal(settings.outdir).resolve(name) }.findAll { path -> path.exists() }.collect { path -> real_path(path) }
    def both = existing ? inputs.find { path -> path.exists() && real_path(path) in existing } : null
    if (both) {
        error("${both} is also an input, and would be overwritten: choose another --outdir")
    }
}
