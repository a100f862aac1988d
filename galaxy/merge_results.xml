<tool id="crisprsift_merge_results" name="crisprsift merge results" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>joins the tables of several steps or batches</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="merge_results"/>
    <command><![CDATA[
        @PRELUDE@
        merge_results --output result
        #for $dataset in $tables
            '$dataset'
        #end for
        #for $more in $others
            #for $dataset in $more.datasets
                '$dataset'
            #end for
        #end for
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <param name="tables" type="data" format="@TABLE_FORMATS@" multiple="true" label="Array tables" help="The last one of each batch. No sample may be in two."/>
        <repeat name="others" title="Other outputs" help="Tables of distinct repeats, rejected arrays, samples, systems or cas genes, and records, in any order.">
            <param name="datasets" type="data" format="@TABLE_FORMATS@,json" multiple="true" label="Tables or records"/>
        </repeat>
        <param name="has_systems" type="boolean" checked="false" label="These include the systems and genes of crisprsift find cas" help="Adds their merged tables, and the proteins, to the outputs."/>
    </inputs>
    <outputs>
        <expand macro="result_outputs"/>
        <expand macro="system_outputs" when="has_systems"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="tables" value="arrays.tsv" ftype="tabular"/>
            <repeat name="others">
                <param name="datasets" value="samples.tsv" ftype="tabular"/>
            </repeat>
            <output name="arrays" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text text="II-C"/>
                </assert_contents>
            </output>
            <output name="samples" ftype="tabular">
                <metadata name="column_names" value="sample,file,n_contigs,length,status,message,n_arrays,n_spacers,subtypes,n_systems,n_orphan_arrays"/>
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text_matching expression="C\.diphtheriae\t.*\tok\t\t1\t6\tII-C\t"/>
                    <has_text_matching expression="plasmid\t.*\tok\t\t0\t0\t"/>
                </assert_contents>
            </output>
            <output name="gff3" ftype="gff3">
                <assert_contents>
                    <has_text_matching expression="diphtheriae_1\t.*\t20828\t21247\t"/>
                </assert_contents>
            </output>
            <output name="spacers" ftype="fasta">
                <assert_contents>
                    <has_text text="&gt;" n="6"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gathers what the single steps wrote, for one batch of samples or several, into the same datasets that
**crisprsift run** gives. It tells the kinds of table apart by their columns.

**Output**

- all arrays, distinct repeats and rejected candidates, sorted by sample, contig and position
- the samples, each with its number of arrays and spacers
- the arrays as GFF3, and the spacers as FASTA
- one record of versions, models and parameters. Batches that were run with different settings are refused.
    ]]></help>
    <expand macro="citations"/>
</tool>
