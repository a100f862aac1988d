<macros>
    <!-- Written by scripts/sync_wrappers.py from the package. -->
    <xml name="detection_options">
        <section name="detection" title="Detection settings">
            <param argument="--min-repeats" type="integer" value="3" min="2" max="1000" label="Fewest repeat copies in an array" />
            <param argument="--min-repeat-length" type="integer" optional="true" min="14" max="64" label="Shortest repeat" help="If not set, the preset decides (default: 21; crisprclassify: 23; crf: 20)." />
            <param argument="--max-repeat-length" type="integer" optional="true" min="14" max="64" label="Longest repeat" help="If not set, the preset decides (default: 55; crisprclassify: 47; crf: 50)." />
            <param argument="--min-spacer-length" type="integer" optional="true" min="5" max="500" label="Shortest typical spacer" help="If not set, the preset decides (default: 18; crisprclassify: 26; crf: 26)." />
            <param argument="--max-spacer-length" type="integer" optional="true" min="5" max="500" label="Longest typical spacer" help="If not set, the preset decides (default: 79; crisprclassify: 50; crf: 50)." />
            <param argument="--seed-length" type="integer" optional="true" min="4" max="14" label="Length of a seed" help="Neighbouring copies must share it exactly, and 5 bases more. If not set, the preset decides (default: 7; crisprclassify: 8; crf: 5)." />
            <param argument="--exhaustive" type="select" optional="true" label="Try a seed at every base, so that copies needn't share the 5 more" help="Slower, and finds little more. If not set, the preset decides (default: false; crisprclassify: true; crf: true).">
                <option value="--exhaustive">Yes</option>
                <option value="--no-exhaustive">No</option>
            </param>
            <param argument="--extension" type="select" optional="true" label="Extension" help="Grow a repeat as far as the evidence favours, across variable columns, or to the first column under the agreement threshold. If not set, the preset decides (default: likelihood; crisprclassify: threshold; crf: threshold).">
                <option value="likelihood">likelihood</option>
                <option value="threshold">threshold</option>
            </param>
            <param argument="--left-agreement" type="float" optional="true" min="0.5" max="1" label="Left agreement" help="Share of copies that must agree at the repeat's 5' end on the forward strand. If not set, the preset decides (default: 0.7; crisprclassify: 0.75; crf: 0.75)." />
            <param argument="--right-agreement" type="float" optional="true" min="0.5" max="1" label="The same at its 3' end" help="If not set, the preset decides (default: 0.7; crisprclassify: 0.75; crf: 0.6)." />
            <param argument="--known-ends" type="select" optional="true" label="Settle a repeat's ends by known repeats and by the sample's longer arrays" help="If not set, the preset decides (default: true; crisprclassify: false; crf: false).">
                <option value="--known-ends">Yes</option>
                <option value="--no-known-ends">No</option>
            </param>
            <param argument="--damaged-copies" type="select" optional="true" label="Damaged copies" help="Include degenerate, damaged and partial copies, and bridge a spacer of odd size. If not set, the preset decides (default: true; crisprclassify: false; crf: false).">
                <option value="--damaged-copies">Yes</option>
                <option value="--no-damaged-copies">No</option>
            </param>
            <param argument="--one-spacer" type="boolean" checked="false" truevalue="--one-spacer" falsevalue="--no-one-spacer" label="One spacer" help="Also report one-spacer arrays whose repeat is known or is that of a longer array in the sample." />
            <param argument="--circular" type="boolean" checked="false" truevalue="--circular" falsevalue="--no-circular" label="Take every contig for circular, not only those that are marked so" />
            <yield />
        </section>
    </xml>
    <token name="@DETECTION_FLAGS@">
        --min-repeats $detection.min_repeats
        #if str($detection.min_repeat_length) not in ('', 'None')
            --min-repeat-length $detection.min_repeat_length
        #end if
        #if str($detection.max_repeat_length) not in ('', 'None')
            --max-repeat-length $detection.max_repeat_length
        #end if
        #if str($detection.min_spacer_length) not in ('', 'None')
            --min-spacer-length $detection.min_spacer_length
        #end if
        #if str($detection.max_spacer_length) not in ('', 'None')
            --max-spacer-length $detection.max_spacer_length
        #end if
        #if str($detection.seed_length) not in ('', 'None')
            --seed-length $detection.seed_length
        #end if
        #if str($detection.exhaustive) not in ('', 'None')
            $detection.exhaustive
        #end if
        #if str($detection.extension) not in ('', 'None')
            --extension $detection.extension
        #end if
        #if str($detection.left_agreement) not in ('', 'None')
            --left-agreement $detection.left_agreement
        #end if
        #if str($detection.right_agreement) not in ('', 'None')
            --right-agreement $detection.right_agreement
        #end if
        #if str($detection.known_ends) not in ('', 'None')
            $detection.known_ends
        #end if
        #if str($detection.damaged_copies) not in ('', 'None')
            $detection.damaged_copies
        #end if
        $detection.one_spacer
        $detection.circular
    </token>
    <xml name="detection_preset">
        <param argument="--preset" type="select" label="Preset" help="A paper's values in place of the defaults. Settings that you fill in below still win.">
            <option value="default" selected="true">crisprsift's defaults</option>
            <option value="crisprclassify">CRISPRclassify (Nethery et al. 2021)</option>
            <option value="crf">CRF (Wang and Liang 2017)</option>
        </param>
    </xml>
    <xml name="filter_options">
        <section name="filter" title="Filter settings">
            <param argument="--min-repeat-identity" type="float" optional="true" min="0" max="1" label="Lowest mean identity between repeat copies" help="If not set, the preset decides (default: 0.7; crf: 0.0)." />
            <param argument="--max-spacer-identity" type="float" optional="true" min="0" max="1" label="Highest mean identity between spacers" help="If not set, the preset decides (default: 0.65; crisprclassify: 0.6; crf: 1.0)." />
            <param argument="--count-duplicates" type="select" optional="true" label="Count a duplicated spacer each time in the spacers' identity" help="If not set, the preset decides (default: false; crisprclassify: true; crf: true).">
                <option value="--count-duplicates">Yes</option>
                <option value="--no-count-duplicates">No</option>
            </param>
            <param argument="--min-spacer-share" type="float" optional="true" min="0" max="1" label="Shortest spacer, as a share of the mean spacer length" help="If not set, the preset decides (default: 0.0; crisprclassify: 0.7)." />
            <param argument="--max-spacer-hamming" type="float" optional="true" min="0" max="1" label="Highest share of positions at which two spacers of one length agree" help="If not set, the preset decides (default: 1.0; crf: 0.5)." />
            <param argument="--max-tandem-share" type="float" optional="true" min="0" max="1" label="Largest share of an array that may lie in short tandem repeats" help="If not set, the preset decides (default: 0.5; crisprclassify: 1.0; crf: 0.0)." />
            <param argument="--tandem-score" type="integer" value="10" min="2" max="1000" label="Score that makes a tandem repeat" help="1 a match, -5 a mismatch." />
            <param argument="--tandem-unit" type="integer" value="10" min="1" max="100" label="Longest unit of a short tandem repeat" />
            <param argument="--max-triplet-share" type="float" optional="true" min="0" max="1" label="Highest share of one 3-mer in the repeats, and in the spacers" help="If not set, the preset decides (default: 0.4; crisprclassify: 1.0; crf: 0.2)." />
            <param argument="--max-array-triplet-share" type="float" optional="true" min="0" max="1" label="Highest share of one 3-mer in the whole array" help="If not set, the preset decides (default: 0.3; crisprclassify: 1.0; crf: 0.25)." />
            <param argument="--short-repeat-length" type="integer" optional="true" min="0" max="200" label="A repeat up to this long needs near-exact copies, evenly spaced" help="0 for no such rule. If not set, the preset decides (default: 22; crisprclassify: 0; crf: 0)." />
            <param argument="--known-elements" type="select" optional="true" label="Reject STAR elements and dRS3 repeats by their motifs" help="If not set, the preset decides (default: true; crisprclassify: false; crf: false).">
                <option value="--known-elements">Yes</option>
                <option value="--no-known-elements">No</option>
            </param>
            <yield />
        </section>
    </xml>
    <token name="@FILTER_FLAGS@">
        #if str($filter.min_repeat_identity) not in ('', 'None')
            --min-repeat-identity $filter.min_repeat_identity
        #end if
        #if str($filter.max_spacer_identity) not in ('', 'None')
            --max-spacer-identity $filter.max_spacer_identity
        #end if
        #if str($filter.count_duplicates) not in ('', 'None')
            $filter.count_duplicates
        #end if
        #if str($filter.min_spacer_share) not in ('', 'None')
            --min-spacer-share $filter.min_spacer_share
        #end if
        #if str($filter.max_spacer_hamming) not in ('', 'None')
            --max-spacer-hamming $filter.max_spacer_hamming
        #end if
        #if str($filter.max_tandem_share) not in ('', 'None')
            --max-tandem-share $filter.max_tandem_share
        #end if
        --tandem-score $filter.tandem_score
        --tandem-unit $filter.tandem_unit
        #if str($filter.max_triplet_share) not in ('', 'None')
            --max-triplet-share $filter.max_triplet_share
        #end if
        #if str($filter.max_array_triplet_share) not in ('', 'None')
            --max-array-triplet-share $filter.max_array_triplet_share
        #end if
        #if str($filter.short_repeat_length) not in ('', 'None')
            --short-repeat-length $filter.short_repeat_length
        #end if
        #if str($filter.known_elements) not in ('', 'None')
            $filter.known_elements
        #end if
    </token>
    <xml name="filter_preset">
        <param argument="--preset" type="select" label="Preset" help="A paper's values in place of the defaults. Settings that you fill in below still win.">
            <option value="default" selected="true">crisprsift's defaults</option>
            <option value="crisprclassify">CRISPRclassify (Nethery et al. 2021)</option>
            <option value="crf">CRF (Wang and Liang 2017)</option>
        </param>
    </xml>
    <xml name="validation_options">
        <section name="validation" title="Validation settings">
            <param argument="--min-validity" type="float" optional="true" min="0" max="1" label="Lowest validity of an array that is kept" help="If not set, the preset decides (default: 0.5; crisprclassify: 0.0)." />
            <param argument="--forest" type="select" optional="true" label="The bundled forest" help="Ours, on the whole array, or CRF's, on the repeat's triplet elements. If not set, the preset decides (default: array; crf: triplets).">
                <option value="array">array</option>
                <option value="triplets">triplets</option>
            </param>
            <yield />
        </section>
    </xml>
    <token name="@VALIDATION_FLAGS@">
        #if str($validation.min_validity) not in ('', 'None')
            --min-validity $validation.min_validity
        #end if
        #if str($validation.forest) not in ('', 'None')
            --forest $validation.forest
        #end if
    </token>
    <xml name="validation_preset">
        <param argument="--preset" type="select" label="Preset" help="A paper's values in place of the defaults. Settings that you fill in below still win.">
            <option value="default" selected="true">crisprsift's defaults</option>
            <option value="crisprclassify">CRISPRclassify (Nethery et al. 2021)</option>
            <option value="crf">CRF (Wang and Liang 2017)</option>
        </param>
    </xml>
    <xml name="classification_options">
        <section name="classification" title="Classification settings">
            <param argument="--cutoff" type="float" optional="true" min="0" max="1" label="The probability that a call needs" help="If not set: the model's own." />
            <param argument="--strain-distance" type="integer" value="4" min="0" max="200" label="Name the closest strain if its repeat is at most this many edits away" />
            <yield />
        </section>
    </xml>
    <token name="@CLASSIFICATION_FLAGS@">
        #if str($classification.cutoff) not in ('', 'None')
            --cutoff $classification.cutoff
        #end if
        --strain-distance $classification.strain_distance
    </token>
    <xml name="classification_preset">
        <param argument="--preset" type="select" label="Preset" help="A paper's values in place of the defaults. Settings that you fill in below still win.">
            <option value="default" selected="true">crisprsift's defaults</option>
            <option value="crisprclassify">CRISPRclassify (Nethery et al. 2021)</option>
            <option value="crf">CRF (Wang and Liang 2017)</option>
        </param>
    </xml>
    <xml name="cas_options">
        <section name="cas" title="Cas typing settings">
            <param argument="--cas-flank" type="integer" value="20000" min="1" max="10000000" label="nt either side of an array in which genes count as near" />
            <param argument="--method" type="select" optional="true" label="How to find Cas genes" help="If not set, the preset decides (default: hmm; crisprclassify: blastx).">
                <option value="hmm">hmm</option>
                <option value="blastx">blastx</option>
            </param>
            <param argument="--blastx-evalue" type="float" value="1e-06" min="1e-180" max="10" label="Highest E-value of a blastx match" />
            <param argument="--blastx-identity" type="float" value="60.0" min="1" max="100" label="Lowest percent identity of a blastx match" />
            <yield />
        </section>
    </xml>
    <token name="@CAS_FLAGS@">
        --cas-flank $cas.cas_flank
        #if str($cas.method) not in ('', 'None')
            --method $cas.method
        #end if
        --blastx-evalue $cas.blastx_evalue
        --blastx-identity $cas.blastx_identity
    </token>
    <xml name="cas_preset">
        <param argument="--preset" type="select" label="Preset" help="A paper's values in place of the defaults. Settings that you fill in below still win.">
            <option value="default" selected="true">crisprsift's defaults</option>
            <option value="crisprclassify">CRISPRclassify (Nethery et al. 2021)</option>
            <option value="crf">CRF (Wang and Liang 2017)</option>
        </param>
    </xml>
    <xml name="report_options">
        <section name="report" title="Report settings">
            <param argument="--report-title" type="text" optional="true" label="Heading of the report" help="If not set: the sample's name, or how many there are.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--report-details" type="integer" value="1000" min="0" max="20000" label="Arrays that get figures and sequences" help="All are counted and listed." />
            <param argument="--report-pick" type="select" label="Which arrays get them" help="Some of every subtype, or those that come first, are longest, lie furthest from a known repeat or have the least certain subtype.">
                <option value="varied" selected="true">varied</option>
                <option value="first">first</option>
                <option value="longest">longest</option>
                <option value="novel">novel</option>
                <option value="uncertain">uncertain</option>
            </param>
            <param argument="--report-focus" type="text" optional="true" label="Report focus" help="Samples, subtypes or array ids, comma-separated, that get them before any other.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--report-sequence-mb" type="float" value="20" min="0" max="200" label="Megabases of whole assemblies to embed for the sequence viewer" />
            <yield />
        </section>
    </xml>
    <token name="@REPORT_FLAGS@">
        #if $report.report_title
            --report-title=$shlex.quote(str($report.report_title))
        #end if
        --report-details $report.report_details
        --report-pick $report.report_pick
        #if $report.report_focus
            --report-focus=$shlex.quote(str($report.report_focus))
        #end if
        --report-sequence-mb $report.report_sequence_mb
    </token>
    <xml name="features_options">
        <section name="features" title="Features settings">
            <param argument="--k" type="integer" value="5" min="3" max="7" label="Length of the k-mers to count" />
            <param argument="--triplets" type="select" optional="true" label="Add the 32 triplet elements of the folded repeat" help="If not set, the preset decides (default: false; crf: true).">
                <option value="--triplets">Yes</option>
                <option value="--no-triplets">No</option>
            </param>
            <yield />
        </section>
    </xml>
    <token name="@FEATURES_FLAGS@">
        --k $features.k
        #if str($features.triplets) not in ('', 'None')
            $features.triplets
        #end if
    </token>
    <xml name="features_preset">
        <param argument="--preset" type="select" label="Preset" help="A paper's values in place of the defaults. Settings that you fill in below still win.">
            <option value="default" selected="true">crisprsift's defaults</option>
            <option value="crisprclassify">CRISPRclassify (Nethery et al. 2021)</option>
            <option value="crf">CRF (Wang and Liang 2017)</option>
        </param>
    </xml>
    <xml name="search_options">
        <section name="search" title="Search settings">
            <param argument="--circular" type="boolean" checked="false" truevalue="--circular" falsevalue="--no-circular" label="Take every contig for circular, not only those that are marked so" />
            <yield />
        </section>
    </xml>
    <token name="@SEARCH_FLAGS@">
        $search.circular
    </token>
    <xml name="training_options">
        <section name="training" title="Training settings">
            <param argument="--k" type="integer" value="5" min="3" max="7" label="Length of the k-mers that the trees count" />
            <param argument="--depth" type="integer" optional="true" min="1" max="30" label="Greatest depth of a tree" help="If not set, the preset decides (default: 6; crisprclassify: 15)." />
            <param argument="--learning-rate" type="float" optional="true" min="0.001" max="1" label="Of the boosting" help="If not set, the preset decides (default: 0.5; crisprclassify: 0.3)." />
            <param argument="--rounds" type="integer" optional="true" min="1" max="2000" label="Most trees for each subtype" help="If not set, the preset decides (default: 14; crisprclassify: 50)." />
            <param argument="--patience" type="integer" optional="true" min="0" label="Stop after this many rounds without gain" help="0 never stops early. If not set, the preset decides (default: 0; crisprclassify: 10)." />
            <param argument="--networks" type="integer" optional="true" min="0" max="32" label="Neural networks to average" help="0 leaves the trees alone, uncalibrated. If not set, the preset decides (default: 1; crisprclassify: 0)." />
            <param argument="--epochs" type="integer" value="40" min="1" max="1000" label="Passes of each network over the table" />
            <param argument="--min-examples" type="integer" value="11" min="2" label="Distinct repeats that a subtype needs" />
            <param argument="--folds" type="integer" value="5" min="2" max="20" label="Of the evaluation by held-out family" />
            <param argument="--precision" type="float" value="0.973" min="0.5" max="1" label="Share of held-out calls that must be right" help="It sets the cut-off." />
            <param argument="--cutoff" type="float" optional="true" min="0" max="1" label="A fixed cut-off, in place of --precision" />
            <param argument="--seed" type="integer" value="0" min="0" max="4294967295" label="Random seed" />
            <yield />
        </section>
    </xml>
    <token name="@TRAINING_FLAGS@">
        --k $training.k
        #if str($training.depth) not in ('', 'None')
            --depth $training.depth
        #end if
        #if str($training.learning_rate) not in ('', 'None')
            --learning-rate $training.learning_rate
        #end if
        #if str($training.rounds) not in ('', 'None')
            --rounds $training.rounds
        #end if
        #if str($training.patience) not in ('', 'None')
            --patience $training.patience
        #end if
        #if str($training.networks) not in ('', 'None')
            --networks $training.networks
        #end if
        --epochs $training.epochs
        --min-examples $training.min_examples
        --folds $training.folds
        --precision $training.precision
        #if str($training.cutoff) not in ('', 'None')
            --cutoff $training.cutoff
        #end if
        --seed $training.seed
    </token>
    <xml name="training_preset">
        <param argument="--preset" type="select" label="Preset" help="A paper's values in place of the defaults. Settings that you fill in below still win.">
            <option value="default" selected="true">crisprsift's defaults</option>
            <option value="crisprclassify">CRISPRclassify (Nethery et al. 2021)</option>
        </param>
    </xml>
</macros>
