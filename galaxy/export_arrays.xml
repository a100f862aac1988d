<tool id="crisprsift_export_arrays" name="crisprsift export" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>writes arrays as GFF3, BED, FASTA or CSV</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="export_arrays"/>
    <command><![CDATA[
        @PRELUDE@
        export_arrays '$table' --format $target.format
        #if $target.format == 'csv' and $target.per_repeat
            --per-repeat '$target.per_repeat'
        #end if
        --output result/export
    ]]></command>
    <inputs>
        <expand macro="table" help="From crisprsift classify, which adds the strand, or any other step."/>
        <conditional name="target">
            <param argument="--format" type="select" label="What to write">
                <option value="gff3" selected="true">Arrays, repeats and spacers for a genome browser (GFF3)</option>
                <option value="bed">Arrays for a genome browser (BED)</option>
                <option value="spacers">Spacers (FASTA)</option>
                <option value="repeats">Repeats (FASTA)</option>
                <option value="arrays">Whole arrays (FASTA)</option>
                <option value="minced">MinCED's text report</option>
                <option value="minced-gff">MinCED's GFF</option>
                <option value="csv">CRISPRclassify's CSV</option>
            </param>
            <when value="gff3"/>
            <when value="bed"/>
            <when value="spacers"/>
            <when value="repeats"/>
            <when value="arrays"/>
            <when value="minced"/>
            <when value="minced-gff"/>
            <when value="csv">
                <param argument="--per-repeat" type="data" format="@TABLE_FORMATS@" optional="true" label="Table of distinct repeats" help="Gives each repeat its own call, not its array's."/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="export" format="gff3" from_work_dir="result/export" label="${tool.name} on ${on_string}: ${target.format}">
            <change_format>
                <when input="target.format" value="bed" format="bed"/>
                <when input="target.format" value="spacers" format="fasta"/>
                <when input="target.format" value="repeats" format="fasta"/>
                <when input="target.format" value="arrays" format="fasta"/>
                <when input="target.format" value="minced" format="txt"/>
                <when input="target.format" value="csv" format="csv"/>
            </change_format>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="table" value="arrays.tsv" ftype="tabular"/>
            <conditional name="target">
                <param name="format" value="spacers"/>
            </conditional>
            <output name="export" ftype="fasta">
                <assert_contents>
                    <has_text text="&gt;C.diphtheriae" n="6"/>
                    <has_text text="GCATGCCGCGCATCAGCCCGCGTATCAT"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Writes an array table in a format that other tools read.

- To see the arrays in JBrowse or IGV, choose GFF3 or BED.
- To find the phages and plasmids that the spacers target, choose spacers and search them with BLAST.
- For a tool that expects MinCED's output, such as SpacePHARER, choose one of MinCED's formats.

In GFF3, BED and FASTA, spacers read and are numbered in the direction of transcription, if the table has a strand.
    ]]></help>
    <expand macro="citations"/>
</tool>
