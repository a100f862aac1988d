<tool id="crisprsift_make_report" name="crisprsift report" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>draws arrays and their subtypes in one HTML page</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="make_report"/>
    <command><![CDATA[
        @PRELUDE@
        #if $fasta
            $link($fasta, 'fasta')
        #end if
        make_report '$table'
        #if $repeats
            --repeats '$repeats'
        #end if
        #if $rejected
            --rejected '$rejected'
        #end if
        #if $samples
            --samples '$samples'
        #end if
        #if $systems
            --systems '$systems'
        #end if
        #if $run_json
            --run-json '$run_json'
        #end if
        #if $fasta
            --fasta fasta/*/*
        #end if
        @REPORT_FLAGS@
        --output result/report.html
    ]]></command>
    <inputs>
        <expand macro="table" help="From any step, or the calls for a list of repeats."/>
        <param argument="--repeats" type="data" format="@TABLE_FORMATS@" optional="true" label="Table of distinct repeats"/>
        <param argument="--rejected" type="data" format="@TABLE_FORMATS@" optional="true" label="Table of rejected candidates"/>
        <param argument="--samples" type="data" format="@TABLE_FORMATS@" optional="true" label="Table of samples" help="So that samples without an array are counted."/>
        <param argument="--systems" type="data" format="@TABLE_FORMATS@" optional="true" label="Table of CRISPR-Cas systems"/>
        <param argument="--run-json" type="data" format="json" optional="true" label="Record of versions and parameters"/>
        <expand macro="assemblies" optional="true" help="To embed for the sequence viewer, under the names that they had in the search."/>
        <expand macro="report_options"/>
    </inputs>
    <outputs>
        <data name="page" format="html" from_work_dir="result/report.html" label="${tool.name} on ${on_string}"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="table" value="arrays.tsv" ftype="tabular"/>
            <param name="fasta" value="C.diphtheriae.fna.gz" ftype="fasta.gz"/>
            <section name="report">
                <param name="report_title" value="Ana's $HOME; `id` &lt;b&gt;"/>
            </section>
            <output name="page" ftype="html">
                <assert_contents>
                    <has_text text="Ana&amp;#39;s $HOME; `id` &amp;lt;b&amp;gt;"/>
                    <has_text text="II-C"/>
                    <has_text text="assembly-0"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes a page to explore and to pass on: a summary of subtypes, a table to sort and search, and for each array its
layout, its repeat's sequence logo and fold, and the evidence for its call. Only the array table is needed; each
other input adds a part.

@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
