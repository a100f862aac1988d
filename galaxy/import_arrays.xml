<tool id="crisprsift_import_arrays" name="crisprsift import arrays" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads another CRISPR detector's result</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="import_arrays"/>
    <command><![CDATA[
        @PRELUDE@
        $link($results, 'results')
        #if $fasta
            $link($fasta, 'fasta')
        #end if
        import_arrays results/*/* $keep_discarded
        #if $format
            --format $format
        #end if
        #if $fasta
            --fasta fasta/*/*
        #end if
        --output result/arrays.tsv
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <param name="results" type="data" format="txt,tabular,tsv,csv,gff,gff3,json,genbank,genbank.gz,embl" multiple="true" label="Results of another detector" help="MinCED, CRT, PILER-CR, CRISPRDetect, CRISPRCasFinder, CRISPRidentify or CRISPRCasTyper, or an annotation by RefSeq, Bakta or Prokka."/>
        <expand macro="assemblies" optional="true" label="Assemblies that were searched" help="Supplies the spacers and flanks that some formats lack. With several, each result's name must start with its assembly's."/>
        <param argument="--format" type="select" optional="true" label="Format" help="If not set, it is told from the content.">
            <option value="cctyper">cctyper</option>
            <option value="cctyper-gff">cctyper-gff</option>
            <option value="crisprcasfinder-gff">crisprcasfinder-gff</option>
            <option value="crisprcasfinder-json">crisprcasfinder-json</option>
            <option value="crisprcasfinder-tsv">crisprcasfinder-tsv</option>
            <option value="crisprdetect">crisprdetect</option>
            <option value="crisprdetect-gff">crisprdetect-gff</option>
            <option value="crispridentify">crispridentify</option>
            <option value="crt">crt</option>
            <option value="embl">embl</option>
            <option value="genbank">genbank</option>
            <option value="gff3">gff3</option>
            <option value="minced">minced</option>
            <option value="minced-gff">minced-gff</option>
            <option value="pilercr">pilercr</option>
        </param>
        <param argument="--keep-discarded" type="boolean" truevalue="--keep-discarded" falsevalue="" checked="false" label="Also import the candidates that CRISPRidentify discarded"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="arrays" title="arrays"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="results" value="minced.gff" ftype="gff3"/>
            <param name="fasta" value="C.diphtheriae.fna.gz" ftype="fasta.gz"/>
            <output name="arrays" ftype="tabular">
                <metadata name="column_names" value="sample,contig,array_id,start,end,n_repeats,consensus,repeats,spacers,left_flank,right_flank,flags,source,source_strand,source_confidence,contig_length,locus_id"/>
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="C\.diphtheriae\tdiphtheriae_1\t\S+\t20828\t21247\t7\tGAAGTCTATCAGGGTTTTTGAGAACTGAACCCCAG"/>
                    <has_text text="ATGATACGCGGGCTGATGCGCGGCATGC"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Turns the arrays that another program found into crisprsift's array table, so that you can validate, classify
and report them.

**Input**

- MinCED: text or GFF
- CRT and PILER-CR: text
- CRISPRDetect: text or GFF
- CRISPRCasFinder: JSON, TSV or GFF
- CRISPRidentify: Summary.csv or Complete_summary.csv
- CRISPRCasTyper: crisprs_all.tab or crisprs.gff
- RefSeq, Bakta, Prokka and other annotations: GFF3, GenBank or EMBL

Give the assembly too if you have it. Some formats hold only the repeat; without the assembly such arrays can be
classified, but not filtered or validated. An annotation that holds its own sequence needs no assembly.

**Output**

@ARRAY_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
