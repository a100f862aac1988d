<tool id="crisprsift_featurize" name="crisprsift featurize" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>computes the features of each distinct repeat</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="featurize"/>
    <command><![CDATA[
        @PRELUDE@
        featurize '$table' --preset $preset
        @FEATURES_FLAGS@
        --output result/repeat_features.tsv
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="table" help="From crisprsift validate, or any earlier step."/>
        <expand macro="features_preset"/>
        <expand macro="features_options"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="repeat_features" title="features"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="table" value="candidates.tsv" ftype="tabular"/>
            <section name="features">
                <param name="k" value="3"/>
            </section>
            <output name="repeat_features" ftype="tabular">
                <assert_contents>
                    <has_text text="palindromic_index"/>
                    <has_text_matching expression="\tkmer_AAA\t"/>
                    <not_has_text text="kmer_AAAA"/>
                    <has_text_matching expression="\tGAAGTCTATCAGGGTTTTTGAGAACTGAACCCCAGC\t\d\t36\t0\.4"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes the numbers that the subtype model reads from a repeat. Use it to study repeats, or to train a model of
your own in another program. **crisprsift classify** takes this table or a plain array table, with the same result.

**Output**

One row for each distinct repeat of each array. After the array's own columns come:

- **repeat**, **repeat_count**: the sequence, and how many copies of it the array has
- **repeat_length**, **gc_content**
- **palindromic_index**: the share of positions at which the repeat equals its reverse complement
- **kmer_**\ *word*: how often each short word occurs, on both strands

For classify, leave the k-mer length at the model's own, which is the default.
    ]]></help>
    <expand macro="citations"/>
</tool>
