// What every run starts with: the installed version, the samples and the subtype model.

include { literal ; optional_path ; stageable } from '../lib/files'
include { list_inputs ; located_samples ; paths_as_json } from '../lib/inputs'
include { refuse_overwrite } from '../lib/results'

include { CHECK_INSTALLATION } from '../modules/check_installation'
include { LIST_SAMPLES } from '../modules/list_samples'
include { TRAIN_MODEL } from '../modules/train_model'

workflow PREPARE {
    take:
    settings

    main:
    def inputs = plainly { list_inputs(settings) }
    plainly { refuse_overwrite(settings, named_files(settings, inputs)) }

    // Each task's meta carries the installed version, so that -resume repeats everything after an upgrade.
    run = CHECK_INSTALLATION().map { answer -> [version: installed_version(answer)] }
    if (!settings.repeats) {
        def paths = channel.of(paths_as_json(inputs)).collectFile(name: 'paths.json')
        def sheets = ['input', 'arrays'].collect { name -> inputs[name].sheet ? stageable(inputs[name].sheet) : [] }
        LIST_SAMPLES(run.combine(paths).map { both -> both + sheets }.first())
        run = LIST_SAMPLES.out.samples.map { meta, listed, problem ->
            meta + [samples: plainly { checked_samples(settings, inputs, listed, problem) }]
        }
    }

    model = channel.value(optional_path(settings.model))
    if (settings.train) {
        model = TRAIN_MODEL(run.map { each -> [[id: 'model', version: each.version], optional_path(settings.train)] }).model.map { _meta, folder -> folder }
    }

    emit:
    run
    model
}

// Nextflow 22.10 hides the message of an error in an included function.
def plainly(Closure action) {
    try {
        return action.call()
    }
    catch (Exception failure) {
        error(first_cause(failure).message)
    }
}

def first_cause(failure) {
    return failure.cause ? first_cause(failure.cause) : failure
}

def installed_version(answer) {
    def version = answer.trim().tokenize(' ')[1]
    def remedy = "run `pip install ${workflow.projectDir}`, or build the images with `make containers` and add -profile docker, podman, apptainer or singularity"
    if (!version) {
        error("crisprsift is not installed where the tasks run: ${remedy}")
    }
    if (version != workflow.manifest.version) {
        error("this pipeline needs crisprsift ${workflow.manifest.version}, but ${version} is installed: ${remedy}")
    }
    return version
}

def checked_samples(Map settings, Map inputs, listed, problem) {
    if (listed.size() == 0) {
        // Without its output the task isn't cached: the cause may be one that -resume can't see, such as a permission.
        listed.delete()
        error(problem.getText('UTF-8').trim() - 'list_samples: error: ')
    }
    def samples = located_samples(listed, inputs)
    def bare = samples.find { sample -> !sample.fasta }
    if (bare && settings.cas) {
        error("--cas needs the assembly of sample ${bare.name}: give it with --input, or in the sheet's column fasta")
    }
    refuse_overwrite(settings, samples.collectMany { sample -> [sample.fasta, sample.arrays].findAll { path -> path } })
    return samples
}

def named_files(Map settings, Map inputs) {
    def named = ['repeats', 'train', 'reference', 'proteins'].findResults { name -> settings[name] ? literal(settings[name]) : null }
    return named + inputs.values().collectMany { input -> input.files }
}
