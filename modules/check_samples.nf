// Ends the run with exit code 1 if a sample was unreadable, as `crisprsift run` does.
// A task's failure lets Nextflow finish publishing the other samples' results; error() in a workflow wouldn't.
process CHECK_SAMPLES {
    executor 'local'
    // It has no exit code, so it would pass for a lost job.
    errorStrategy 'finish'

    input:
    val outcome
    val is_done

    exec:
    def summary = outcome.is_any_read
        ? "${outcome.failures.size()} unreadable, listed in samples.tsv; the other samples' results are complete"
        : 'no input could be read, so any earlier result stays as it was'
    error("${summary}:\n${outcome.failures.take(20).join('\n')}")
}
