<tool id="crisprsift_rf_validate" name="crisprsift validate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>scores candidate arrays with a random forest</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="rf_validate"/>
    <command><![CDATA[
        @PRELUDE@
        #if $validation.validator
            $unpack($validation.validator, 'validator')
        #end if
        rf_validate '$table' --preset $preset
        @VALIDATION_FLAGS@
        #if $validation.validator
            --validator validator
        #end if
        #if $provenance
            --provenance result/record.json
        #end if
        --rejected result/rejected.tsv --output result/arrays.tsv
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="table" help="From crisprsift filter arrays."/>
        <expand macro="validation_preset"/>
        <expand macro="validation_options">
            <expand macro="validator"/>
        </expand>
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
                <metadata name="column_names" value="sample,contig,array_id,start,end,n_repeats,consensus,repeats,spacers,left_flank,right_flank,flags,validity,evidence"/>
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text_matching expression="C\.diphtheriae\t.*\t(1\.000|0\.9\d\d)\t7 copies"/>
                </assert_contents>
            </output>
            <output name="rejected" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text text="tandem"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

A random forest, trained on real arrays and on look-alikes, weighs all that is known of each candidate and keeps
those that pass.

**Output**

The array table with two more columns:

- **validity**: from 0 (a look-alike) to 1 (a CRISPR array)
- **evidence**: what speaks for or against it, in words

The candidates under the threshold go to a second table.
    ]]></help>
    <expand macro="citations"/>
</tool>
