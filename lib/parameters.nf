// Checks of the parameters, without a plugin, so that the pipeline runs offline.

include { is_safe ; literal } from './files'
include { definitions ; parameter_groups } from './schema'

// Every parameter, checked and of its own type: from Nextflow 26.04 a value on the command line is always text.
// `stray` holds the words of the command line that belong to no parameter.
def checked_settings(Map given, List stray) {
    // Nextflow itself puts a `true` after -stub-run.
    def word = stray.find { each -> each != 'true' }
    if (word) {
        error("${word} belongs to no parameter: put a glob in quotes, as in --input '*.fna'")
    }
    def known = definitions()
    given.each { name, value ->
        if (!known.containsKey(name)) {
            error("unknown parameter --${name}: ${suggestion(name, known.keySet())}")
        }
        def problem = value == null ? null : problem_with(name, value, known[name])
        if (problem) {
            error("--${name} ${problem}")
        }
    }
    def settings = known.collectEntries { name, definition ->
        [name, typed(given[name] == null ? definition['default'] : given[name], definition.type)]
    }
    check_combinations(settings)
    def idle = parameter_groups().cas['properties'].keySet().find { name -> given[name] != null }
    if (idle && !settings.cas) {
        error("--${idle} needs --cas")
    }
    check_engine(settings)
    return settings
}

def typed(value, type) {
    def text = value?.toString()
    return type == 'string' ? text : type == 'boolean' ? text?.toBoolean() : text?.toBigDecimal()
}

def suggestion(name, known) {
    // Nextflow turns --min-repeats into minRepeats.
    def spelt = name.replaceAll(/([a-z])([A-Z])/, '$1_$2').replace('-', '_').toLowerCase()
    def close = known.toList().closest(spelt)
    return close ? "did you mean --${close[0]}?" : 'see --help'
}

def problem_with(name, value, Map definition) {
    def text = value.toString()
    if (definition.type == 'boolean') {
        return text.toLowerCase() in ['true', 'false'] ? null : "must be true or false, not ${text}"
    }
    if (text in ['true', '']) {
        return 'needs a value'
    }
    if (definition.type in ['integer', 'number']) {
        if (!(definition.type == 'integer' ? text.isBigInteger() : text.isBigDecimal())) {
            return "must be a ${definition.type == 'integer' ? 'whole ' : ''}number, not ${text}"
        }
        if (definition.minimum != null && text.toBigDecimal() < definition.minimum) {
            return "must be at least ${definition.minimum}, not ${text}"
        }
        if (definition.maximum != null && text.toBigDecimal() > definition.maximum) {
            return "must be at most ${definition.maximum}, not ${text}"
        }
    }
    if (definition['enum'] && !(text in definition['enum'])) {
        return "must be one of ${definition['enum'].join(', ')}, not ${text}"
    }
    if (definition.pattern && !(text =~ definition.pattern)) {
        return "can't be ${text}; it takes ${definition.description}"
    }
    return definition.format && name != 'outdir' && !literal(text).exists() ? "${text} doesn't exist" : null
}

def check_combinations(Map settings) {
    if (!settings.input && !settings.arrays && !settings.repeats) {
        error("name the assemblies, as in --input '*.fna', or see --help")
    }
    if (settings.repeats && (settings.input || settings.arrays || settings.export || settings.cas)) {
        error('--repeats goes without --input, --arrays, --export and --cas')
    }
    if (settings.train && settings.model) {
        error('give --train or --model, not both')
    }
}

def check_engine(Map settings) {
    if ('apptainer' in workflow.profile.tokenize(',') && !workflow.containerEngine) {
        error("Nextflow ${nextflow.version} doesn't know Apptainer by that name: use -profile singularity")
    }
    def needs_sif = workflow.containerEngine in ['apptainer', 'singularity']
    if (needs_sif && !settings.sif_dir && settings.registry == definitions().registry['default']) {
        error('name the images: run `make containers containers-sif` and give --sif_dir build/sif, or give --registry')
    }
    if (!needs_sif && settings.sif_dir) {
        error('--sif_dir needs -profile apptainer or -profile singularity')
    }
    if (!is_safe(workflow.workDir)) {
        error("Nextflow's scripts would let the shell read the work folder's name, ${workflow.workDir}: name a plain one with -work-dir")
    }
    if (!is_safe(workflow.projectDir)) {
        error("Nextflow's scripts would let the shell read the pipeline's folder name, ${workflow.projectDir}: move it to a plain one")
    }
}
