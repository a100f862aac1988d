#!/usr/bin/env nextflow

// Find CRISPR arrays, reject look-alikes and name their subtypes. See docs/nextflow.md.

include { checked_settings } from './lib/parameters'
include { help_text } from './lib/schema'

include { ANALYSE_SAMPLES ; CLASSIFY_REPEATS } from './workflows/analyses'
include { PREPARE ; plainly } from './workflows/prepare'

// Each is called from here, since a workflow around them would change the names that users' selectors match.
workflow {
    if (params.help.toString().toBoolean()) {
        log.info(help_text())
    }
    else {
        def settings = plainly { checked_settings(params, args) }
        PREPARE(settings)
        if (settings.repeats) {
            CLASSIFY_REPEATS(settings, PREPARE.out.run, PREPARE.out.model)
        }
        else {
            ANALYSE_SAMPLES(settings, PREPARE.out.run, PREPARE.out.model)
        }
    }
}
