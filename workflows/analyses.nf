// The two analyses. They share modules, so the strict parser of 25.04 needs them in one file (see docs/nextflow.md).

include { batches ; viewable } from '../lib/batches'
include { literal ; optional_path } from '../lib/files'
include { optional_result_files } from '../lib/names'
include { stamper } from '../lib/stamps'

include { CAS_BENCHMARK } from '../modules/cas_benchmark'
include { CHECK_SAMPLES } from '../modules/check_samples'
include { CLASSIFY } from '../modules/classify'
include { EXPORT_ARRAYS } from '../modules/export_arrays'
include { FEATURIZE } from '../modules/featurize'
include { FILTER_ARRAYS } from '../modules/filter_arrays'
include { FIND_ARRAYS } from '../modules/find_arrays'
include { FIND_CAS } from '../modules/find_cas'
include { IMPORT_ARRAYS } from '../modules/import_arrays'
include { MAKE_REPORT } from '../modules/make_report'
include { MERGE_RESULTS } from '../modules/merge_results'
include { RF_VALIDATE } from '../modules/rf_validate'

// From assemblies, or another detector's results, to the result folder.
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
    def summaries = channel.empty()
    if (!settings.arrays) {
        // With --one_spacer, detection goes by the filter and the validator too.
        def steps = ['detection'] + (settings.one_spacer.toString().toBoolean() ? ['filter', 'validation'] : [])
        def assemblies = batch.map { meta, fasta, _arrays -> steps.inject([meta, fasta]) { item, step -> stamper(settings, step).call(item) } }
        FIND_ARRAYS(assemblies, optional_path('validation' in steps ? settings.validator : null))
        summaries = FIND_ARRAYS.out.samples.map { _meta, table -> table }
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
        def is_circular = settings.circular.toString().toBoolean()
        // blastx looks only beside the arrays, so CAS_BENCHMARK gets the assemblies and searches them itself.
        def genes = batch.map { meta, fasta, _arrays -> [meta.id, [], fasta] }
        if (!settings.proteins) {
            FIND_CAS(batch.map { meta, fasta, _arrays -> [meta + [is_circular: is_circular], fasta] }.map(stamper(settings, 'cas')), optional_path(settings.database))
            genes = FIND_CAS.out.systems.map { meta, systems -> [meta.id, systems, []] }
            parts = parts.mix(FIND_CAS.out.systems, FIND_CAS.out.genes, FIND_CAS.out.record)
        }
        def untyped = CLASSIFY.out.calls
            .map { meta, table -> [meta.id, meta, table] }
            .join(genes)
            .map { _id, meta, table, systems, fasta -> [meta + [is_circular: is_circular], table, systems, fasta] }
        CAS_BENCHMARK(untyped.map(stamper(settings, 'cas')), optional_path(settings.proteins))
        parts = parts.mix(CAS_BENCHMARK.out.arrays, CAS_BENCHMARK.out.found, CAS_BENCHMARK.out.record)
    }
    else {
        parts = parts.mix(CLASSIFY.out.calls)
    }

    // When no input could be read, an earlier result stays.
    def outcome = summaries.toList().map { tables -> read_outcome(tables) }
    def gathered = parts.map { _meta, part -> part }.collect().map { all -> [[id: 'results'], all.toSorted { part -> part.name }] }
    def kept = outcome.filter { each -> each.is_any_read || !literal(settings.outdir).resolve('arrays.tsv').exists() }
    MERGE_RESULTS(gathered.combine(kept).map { meta, files, _outcome -> [meta, files] })
    if (!settings.cas) {
        // An earlier run's systems would pass for this one's.
        MERGE_RESULTS.out.result.subscribe { _result -> optional_result_files().each { name -> literal(settings.outdir).resolve(name).delete() } }
    }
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
    CHECK_SAMPLES(outcome.filter { each -> each.failures }, is_done)
}

// From a list of bare repeats to their calls and a report.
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

def read_outcome(List tables) {
    def samples = tables.collectMany { table ->
        def rows = table.readLines().collect { line -> line.split('\t', -1).toList() }
        rows.drop(1).collect { cells -> [rows[0], cells].transpose().collectEntries() }
    }
    def failed = samples.findAll { sample -> sample.status == 'error' }.toSorted { sample -> sample.sample }
    return [failures: failed.collect { sample -> sample.message }, is_any_read: !failed || failed.size() < samples.size()]
}
