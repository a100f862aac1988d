// Asks where tasks really run, which may be another machine, a module or an image. No answer: not installed.
process CHECK_INSTALLATION {
    cache false

    output:
    stdout

    script:
    """
    classify --version || true
    """

    stub:
    """
    echo classify ${workflow.manifest.version}
    """
}
