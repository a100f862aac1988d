<tool id="crisprsift_classify" name="crisprsift classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>names the CRISPR-Cas subtype from the repeat</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="classify"/>
    <command><![CDATA[
        @PRELUDE@
        #if $classification.model
            $unpack($classification.model, 'model')
        #end if
        #if $classification.reference
            $link([$classification.reference], 'reference')
        #end if
        classify @THREADS@ --preset $preset
        #if $source.kind == 'arrays'
            '$source.table' --repeats-output result/repeats.tsv
        #else
            --repeats '$source.repeat_list'
        #end if
        @CLASSIFICATION_FLAGS@
        #if $classification.model
            --model model
        #end if
        #if $classification.reference
            --reference reference/*/*
        #end if
        #if $provenance
            --provenance result/record.json
        #end if
        --output result/calls.tsv
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <conditional name="source">
            <param name="kind" type="select" label="What to classify">
                <option value="arrays" selected="true">Arrays</option>
                <option value="repeats">A list of repeats</option>
            </param>
            <when value="arrays">
                <expand macro="table" help="From crisprsift validate or featurize."/>
            </when>
            <when value="repeats">
                <param name="repeat_list" argument="--repeats" type="data" format="txt,fasta,fasta.gz,@TABLE_FORMATS@" label="Repeats" help="One on each line, FASTA, or a table with a column named repeat."/>
            </when>
        </conditional>
        <expand macro="classification_preset"/>
        <expand macro="classification_options">
            <expand macro="model_and_reference"/>
        </expand>
        <expand macro="provenance"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="calls" title="subtypes"/>
        <expand macro="table_output" name="repeats" title="distinct repeats">
            <filter>source['kind'] == 'arrays'</filter>
        </expand>
        <expand macro="record_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="source">
                <param name="kind" value="arrays"/>
                <param name="table" value="candidates.tsv" ftype="tabular"/>
            </conditional>
            <output name="calls" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_text_matching expression="C\.diphtheriae\t.*\tII-C\tII-C\t"/>
                </assert_contents>
            </output>
            <output name="repeats" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="GAAGTCTATCAGGGTTTTTGAGAACTGAACCCCAGC\t\d\tII-C\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="1">
            <conditional name="source">
                <param name="kind" value="repeats"/>
                <param name="repeat_list" value="repeats.txt" ftype="txt"/>
            </conditional>
            <section name="classification">
                <param name="cutoff" value="0"/>
                <param name="model" value="model.tar" ftype="tar"/>
                <param name="reference" value="reference.csv" ftype="csv"/>
            </section>
            <output name="calls" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                    <has_text_matching expression="GTGTTCCCCGCGCCAGCGGGGATAAACCG\tI-E\t.*\tOur isolate 7\t"/>
                    <not_has_text text="II-C"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Names each array's CRISPR-Cas subtype from its repeat alone, so it works on short contigs where the *cas* genes are
missing. It also takes bare repeats, from a paper or a database, say.

**Output**

Your table with more columns, among them:

@SUBTYPE_HELP@
For arrays, a second table gives the call for each distinct repeat, since the copies of one array can differ.
    ]]></help>
    <expand macro="citations"/>
</tool>
