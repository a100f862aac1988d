<tool id="crisprsift_find_arrays" name="crisprsift find arrays" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds candidate CRISPR arrays in assemblies</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="find_arrays"/>
    <command><![CDATA[
        @PRELUDE@
        $link($fasta, 'fasta')
        #if $validation.validator
            $unpack($validation.validator, 'validator')
        #end if
        find_arrays fasta/*/* --keep-going @THREADS@ --preset $preset
        @DETECTION_FLAGS@
        @FILTER_FLAGS@
        @VALIDATION_FLAGS@
        #if $validation.validator
            --validator validator
        #end if
        #if $provenance
            --provenance result/record.json
        #end if
        --samples result/samples.tsv --output result/arrays.tsv
        @KEEP_GOING@
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="assemblies"/>
        <expand macro="detection_preset"/>
        <expand macro="detection_options"/>
        <expand macro="filter_options"/>
        <expand macro="validation_options">
            <expand macro="validator"/>
        </expand>
        <expand macro="provenance"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="arrays" title="candidates"/>
        <expand macro="table_output" name="samples" title="samples"/>
        <expand macro="record_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="fasta" value="C.diphtheriae.fna.gz" ftype="fasta.gz"/>
            <param name="preset" value="crisprclassify"/>
            <section name="detection">
                <param name="max_spacer_length" value="60"/>
                <param name="damaged_copies" value="--damaged-copies"/>
            </section>
            <param name="provenance" value="true"/>
            <output name="arrays" ftype="tabular">
                <metadata name="column_names" value="sample,contig,array_id,start,end,n_repeats,consensus,repeats,spacers,left_flank,right_flank,flags,contig_length,locus_id"/>
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="C\.diphtheriae\tdiphtheriae_1\t\S+\t208\d\d\t21\d\d\d\t[78]\tGAAGTCTATCAGGGTTTTTGAGAACTGAACCCCAG"/>
                </assert_contents>
            </output>
            <output name="samples" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="C\.diphtheriae\tC\.diphtheriae\.fna\.gz\t1\t45000\tok"/>
                </assert_contents>
            </output>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="min_repeat_length" value="23"/>
                    <has_json_property_with_value property="max_spacer_length" value="60"/>
                    <has_json_property_with_value property="damaged_copies" value="true"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="fasta" value="repeats.txt" ftype="fasta"/>
            <assert_stderr>
                <has_text text="sequence without a '&gt;' header"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Looks for CRISPR arrays: copies of a short repeat, with a different spacer between each two. It is generous on
purpose, so follow it with **crisprsift filter arrays** and **crisprsift validate**, which remove look-alikes.
To do every step at once, use **crisprsift run**.

The filter and validation settings matter only for arrays with one spacer, which are judged by the longer arrays
that those steps would keep. Set them as you do in those steps.

**Input**

Assembled sequence as FASTA, GenBank or EMBL. A sample is named after its dataset, without the extension and with
an underscore for any unusual character. Two datasets can't have one name.

**Output**

@ARRAY_HELP@
The samples table lists every input, also those without an array. An input that can't be read has the status
*error* and the reason there, and doesn't stop the others.
    ]]></help>
    <expand macro="citations"/>
</tool>
