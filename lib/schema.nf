// The parameters, as nextflow_schema.json describes them.

def parameter_groups() {
    return new groovy.json.JsonSlurper().parseText(workflow.projectDir.resolve('nextflow_schema.json').text)['$defs']
}

def definitions() {
    return parameter_groups().values().collectEntries { group -> group['properties'] }
}

def help_text() {
    def groups = parameter_groups().values().collect { group ->
        def lines = group['properties'].collect { name, definition ->
            def choices = definition['enum'] ? " [${definition['enum'].join(', ')}]" : ''
            def fallback = definition.containsKey('default') ? " (default: ${definition['default']})" : ''
            "  --${name.padRight(25)}${definition.description}${choices}${fallback}"
        }
        ([group.title] + lines).join('\n')
    }
    def usage = [
        "crisprsift ${workflow.manifest.version}: ${workflow.manifest.description}",
        "  nextflow run main.nf --input '*.fna' [--cas] [--outdir DIR] [-profile PROFILE] [-resume]",
        'Profiles: docker, podman, apptainer, singularity, slurm, test',
    ]
    return (usage + groups).join('\n\n')
}
