include { fingerprint ; literal } from './files'
include { parameter_groups } from './schema'

// A function that adds a step's settings to a task's meta, for -resume. On its own, that overlooks a file
// replaced inside a model's folder and, with the strict parser of 25.04, a change of ext.args.
def stamper(Map settings, step) {
    def stamp = parameter_groups()[step]['properties'].collect { name, definition ->
        definition.format && settings[name] ? fingerprint(literal(settings[name])) : settings[name].toString()
    }
    return { item -> [item[0] + [(step): stamp, preset: settings.preset]] + item.drop(1) }
}
