// Samples in batches of a bounded size, which stay the same when other samples come or go.

include { stageable } from './files'
include { compression_extensions } from './names'

// Each batch as [meta, its assemblies, its imported results].
def batches(List samples, megabases) {
    def weighed = samples.collect { sample ->
        [sample: sample, key: new BigInteger(sample.name.sha256(), 16), bases: estimated_bases(sample)]
    }
    return split(weighed, megabases * 1e6, '').collect { batch -> staged(batch.id, batch.samples) }
}

// Halve by the next bit of each name's hash until a part fits. A new sample then changes one batch,
// where filling batches in order would shift all those after it.
def split(List weighed, limit, String bits) {
    if (weighed.size() == 1 || weighed.sum { each -> each.bases } <= limit) {
        return [[id: 'batch' + bits, samples: weighed.collect { each -> each.sample }]]
    }
    return weighed
        .groupBy { each -> each.key.testBit(bits.size()) ? '1' : '0' }
        .collectMany { bit, half -> split(half, limit, bits + bit) }
}

def estimated_bases(sample) {
    // gzip packs DNA to about 30%.
    def packing = 3.3
    // Keeps a task's staging script well under Slurm's 4 MB: 5,000 files at the default size of a batch.
    def least = 2e6
    def path = sample.fasta ?: sample.arrays
    def bytes = path.exists() ? path.size() : 0
    return [least, path.extension.toLowerCase() in compression_extensions() ? bytes * packing : bytes].max()
}

def staged(id, List samples) {
    def sorted = samples.toSorted { sample -> sample.name }
    def described = sorted.collect { sample ->
        sample.collectEntries { key, value -> [key, value instanceof Path ? [name: value.name, exists: value.exists()] : value] }
    }
    def files = ['fasta', 'arrays'].collect { column ->
        sorted.findResults { sample -> sample[column]?.exists() ? stageable(sample[column]) : null }
    }
    return [[id: id, samples: described]] + files
}

// The assemblies to offer the report's sequence viewer. It embeds 200 at most, so more aren't staged.
def viewable(List samples, megabases) {
    def most = 200
    // A GenBank file with its annotation takes up to about three bytes for each base.
    def largest = 4e6 * megabases
    def small = samples.findAll { sample -> sample.fasta?.exists() && sample.fasta.size() <= largest }
    return staged('report', small.toSorted { sample -> sample.name }.take(most).collect { sample -> sample.subMap('name', 'fasta') }).take(2)
}
