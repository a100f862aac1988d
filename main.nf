#!/usr/bin/env nextflow

// Find CRISPR arrays, reject look-alikes and name their subtypes. See docs/nextflow.md.

include { batches ; viewable } from './lib/batches'
include { literal ; optional_path ; stageable } from './lib/files'
include { list_inputs ; located_samples ; paths_as_json } from './lib/inputs'
include { checked_settings ; help_text ; refuse_overwrite ; stamper } from './lib/parameters'

include { CAS_BENCHMARK } from './modules/cas_benchmark'
include { CHECK_INSTALLATION } from './modules/check_installation'
include { CHECK_SAMPLES } from './modules/check_samples'
include { CLASSIFY } from './modules/classify'
include { EXPORT_ARRAYS } from './modules/export_arrays'
include { FEATURIZE } from './modules/featurize'
include { FILTER_ARRAYS } from './modules/filter_arrays'
include { FIND_ARRAYS } from './modules/find_arrays'
include { IMPORT_ARRAYS } from './modules/import_arrays'
include { LIST_SAMPLES } from './modules/list_samples'
include { MAKE_REPORT } from './modules/make_report'
include { MERGE_RESULTS } from './modules/merge_results'
include { RF_VALIDATE } from './modules/rf_validate'
include { TRAIN_MODEL } from './modules/train_model'

workflow {
    if (params.help.toString().toBoolean()) {
        log.info(help_text())
    }
    else {
        def settings = plainly { checked_settings(params, args) }
        def inputs = plainly { list_inputs(settings) }
        plainly { refuse_overwrite(settings.outdir, result_files(settings), named_files(settings, inputs)) }

        // Each task's meta carries the installed version, so that -resume repeats everything after an upgrade.
        def run = CHECK_INSTALLATION().map { answer -> [version: installed_version(answer)] }
        if (!settings.repeats) {
            def paths = channel.of(paths_as_json(inputs)).collectFile(name: 'paths.json')
            def sheets = ['input', 'arrays'].collect { name -> inputs[name].sheet ? stageable(inputs[name].sheet) : [] }
            LIST_SAMPLES(run.combine(paths).map { both -> both + sheets }.first())
            run = LIST_SAMPLES.out.samples.map { meta, listed, problem ->
                meta + [samples: plainly { checked_samples(settings, inputs, listed, problem) }]
            }
        }

        def model = channel.value(optional_path(settings.model))
        if (settings.train) {
            model = TRAIN_MODEL(run.map { each -> [[id: 'model', version: each.version], optional_path(settings.train)] }).model.map { _meta, folder -> folder }
        }

        if (settings.repeats) {
            CLASSIFY_REPEATS(settings, run, model)
        }
        else {
            ANALYSE_SAMPLES(settings, run, model)
        }
    }
}

workflow ANALYSE_SAMPLES {
    take:
    settings
    run
    model

    main:
    def batch = run.flatMap { each ->
        batches(each.samples, settings.batch_mb).collect { meta, fasta, arrays -> [meta + [version: each.version], fasta, arrays] }
    }

    def candidates = null
    def parts = channel.empty()
    if (!settings.arrays) {
        FIND_ARRAYS(batch.map { meta, fasta, _arrays -> [meta, fasta] }.map(stamper(settings, 'detection')))
        candidates = FIND_ARRAYS.out.arrays
        parts = FIND_ARRAYS.out.samples.mix(FIND_ARRAYS.out.record)
    }
    else {
        candidates = IMPORT_ARRAYS(batch).arrays
    }

    FILTER_ARRAYS(candidates.map(stamper(settings, 'filter')))
    RF_VALIDATE(FILTER_ARRAYS.out.arrays.map(stamper(settings, 'validation')), optional_path(settings.validator))

    // Another model may count k-mers of another length, which classify then does itself.
    def unclassified = settings.model || settings.train ? RF_VALIDATE.out.arrays : FEATURIZE(RF_VALIDATE.out.arrays).features
    CLASSIFY(unclassified.map(stamper(settings, 'classification')), model, optional_path(settings.reference))
    parts = parts.mix(FILTER_ARRAYS.out.rejected, FILTER_ARRAYS.out.record, RF_VALIDATE.out.rejected, RF_VALIDATE.out.record, CLASSIFY.out.repeats, CLASSIFY.out.record)

    if (settings.cas) {
        def untyped = CLASSIFY.out.calls
            .map { meta, table -> [meta.id, meta, table] }
            .join(batch.map { meta, fasta, _arrays -> [meta.id, fasta] })
            .map { _id, meta, table, fasta -> [meta, table, fasta] }
        CAS_BENCHMARK(untyped.map(stamper(settings, 'cas')), optional_path(settings.database), optional_path(settings.proteins))
        parts = parts.mix(CAS_BENCHMARK.out.arrays, CAS_BENCHMARK.out.record)
    }
    else {
        parts = parts.mix(CLASSIFY.out.calls)
    }

    MERGE_RESULTS(parts.map { _meta, part -> part }.collect().map { all -> [[id: 'results'], all.toSorted { part -> part.name }] })
    EXPORT_ARRAYS(MERGE_RESULTS.out.result, settings.export?.tokenize(',')?.unique() ?: [])
    if (settings.no_report) {
        // An earlier run's report would pass for this one's.
        MERGE_RESULTS.out.result.subscribe { _result -> literal(settings.outdir).resolve('report.html').delete() }
    }
    else {
        def viewed = run.map { each -> viewable(each.samples, settings.report_sequence_mb) }
        def reported = MERGE_RESULTS.out.result.combine(viewed).map { _meta, result, meta, fasta -> [meta, result, fasta] }
        MAKE_REPORT(reported.map(stamper(settings, 'report')))
    }

    def last = settings.no_report ? MERGE_RESULTS.out.result : MAKE_REPORT.out.report
    def is_done = last.mix(EXPORT_ARRAYS.out.export).count()
    CHECK_SAMPLES(MERGE_RESULTS.out.result.map { _meta, result -> failures(result) }.filter { messages -> messages }, is_done)
}

workflow CLASSIFY_REPEATS {
    take:
    settings
    run
    model

    main:
    def listed = run.map { each -> [[id: 'repeat_calls', is_repeat_list: true, version: each.version], optional_path(settings.repeats)] }
    CLASSIFY(listed.map(stamper(settings, 'classification')), model, optional_path(settings.reference))
    if (!settings.no_report) {
        def result = CLASSIFY.out.calls.join(CLASSIFY.out.record).map { meta, table, record -> [meta, [table, record], []] }
        MAKE_REPORT(result.map(stamper(settings, 'report')))
    }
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
    refuse_overwrite(settings.outdir, result_files(settings), samples.collectMany { sample -> [sample.fasta, sample.arrays].findAll { path -> path } })
    return samples
}

def named_files(Map settings, Map inputs) {
    def named = ['repeats', 'train', 'reference', 'proteins'].findResults { name -> settings[name] ? literal(settings[name]) : null }
    return named + inputs.values().collectMany { input -> input.files }
}

def result_files(Map settings) {
    return settings.repeats
        ? ['repeat_calls.tsv', 'repeat_calls.json', 'repeat_calls.html']
        : ['arrays.tsv', 'repeats.tsv', 'rejected.tsv', 'samples.tsv', 'arrays.gff3', 'spacers.fna', 'run.json', 'report.html']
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

def failures(List result) {
    def rows = result.find { each -> each.name == 'samples.tsv' }.readLines().collect { line -> line.split('\t', -1) }
    def status = rows[0].findIndexOf { heading -> heading == 'status' }
    def message = rows[0].findIndexOf { heading -> heading == 'message' }
    return rows.findAll { cells -> cells[status] == 'error' }.collect { cells -> cells[message] }
}
