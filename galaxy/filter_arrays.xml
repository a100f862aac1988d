<tool id="crisprsift_filter_arrays" name="crisprsift filter arrays" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>rejects tandem repeats and other look-alikes by rule</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="filter_arrays"/>
    <command><![CDATA[
        @PRELUDE@
        filter_arrays '$table' --preset $preset
        @FILTER_FLAGS@
        #if $provenance
            --provenance result/record.json
        #end if
        --rejected result/rejected.tsv --output result/arrays.tsv
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="table" help="From crisprsift find arrays or import arrays."/>
        <expand macro="filter_preset"/>
        <expand macro="filter_options"/>
        <expand macro="provenance"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="arrays" title="kept"/>
        <expand macro="table_output" name="rejected" title="rejected"/>
        <expand macro="record_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="table" value="candidates.tsv" ftype="tabular"/>
            <output name="arrays" ftype="tabular">
                <metadata name="column_names" value="sample,contig,array_id,start,end,n_repeats,consensus,repeats,spacers,left_flank,right_flank,flags"/>
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text text="C.diphtheriae"/>
                    <not_has_text text="tandem"/>
                </assert_contents>
            </output>
            <output name="rejected" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="tandem\tcontig_1\t.*\tfilter"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Many repeats in a genome look like a CRISPR array at first. This tool drops a candidate if its repeats differ too
much, if its spacers resemble each other, if it is simple sequence, or if it is a known kind of other repeat.

**Output**

The arrays that were kept, with their columns unchanged, and those that were rejected. The column **explanation**
says in words why each was rejected: look there if an array that you expect is missing.
    ]]></help>
    <expand macro="citations"/>
</tool>
