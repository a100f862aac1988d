// Users' files, made safe for Nextflow to stage.

// Nextflow's scripts let the shell expand or split a path, and container engines split a mount at : and ,
def is_safe(path) {
    return path.toString() ==~ /[\p{L}\p{N} _.\/@+=-]*/
}

def real_path(path) {
    return path.toUri().scheme == 'file' ? path.toRealPath() : path
}

// Given a link to a folder, listFiles answers with the link itself.
def entries(folder) {
    return real_path(folder).listFiles().toList().sort()
}

def files_in(folder) {
    return entries(folder).findAll { each -> each.isFile() }
}

// A path as it was typed, with no character taken as a wildcard.
def literal(text) {
    return file(text.toString(), glob: false)
}

// Changes when a file, or any file of a folder, does. -resume looks at a folder's own date only.
def fingerprint(path) {
    def files = path.isDirectory() ? files_in(path) : [path]
    return files.collect { each -> [each.name, real_path(each).toUriString(), each.size(), each.lastModified()] }.toString().md5()
}

// The path itself, or else a hard link or copy in the work folder, which a resumed run finds again.
def stageable(path) {
    if (is_safe(path) && is_safe(real_path(path))) {
        return path
    }
    def folder = workflow.workDir.resolve('renamed').resolve(fingerprint(path))
    def safe = folder.resolve(path.name.replaceAll(/[^\w.-]/, '_'))
    if (!folder.resolve('.complete').exists()) {
        folder.deleteDir()
        if (path.isDirectory()) {
            safe.mkdirs()
            files_in(path).each { each -> link_or_copy(each, safe.resolve(each.name)) }
        }
        else {
            folder.mkdirs()
            link_or_copy(path, safe)
        }
        folder.resolve('.complete').text = ''
    }
    return safe
}

def link_or_copy(path, target) {
    def source = real_path(path)
    try {
        java.nio.file.Files.createLink(target, source)
    }
    catch (Exception _anotherFileSystem) {
        source.copyTo(target)
    }
}

// A file or folder parameter as a process takes it: [] if it wasn't given.
def optional_path(value) {
    return value == null ? [] : stageable(literal(value))
}
