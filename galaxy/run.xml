<tool id="crisprsift_run" name="crisprsift run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds, validates and subtypes CRISPR arrays in one step</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="run"/>
    <command><![CDATA[
        @PRELUDE@
        $link($fasta, 'fasta')
        #if $validation.validator
            $unpack($validation.validator, 'validator')
        #end if
        #if $classification.model
            $unpack($classification.model, 'model')
        #end if
        #if $classification.reference
            $link([$classification.reference], 'reference')
        #end if
        #if $genes.search == 'yes'
            #set $cas = $genes.cas
            #if $cas.proteins
                $link([$cas.proteins], 'proteins')
            #end if
        #end if
        crisprsift run fasta/*/* @THREADS@ --preset $preset
        @DETECTION_FLAGS@
        @FILTER_FLAGS@
        @VALIDATION_FLAGS@
        #if $validation.validator
            --validator validator
        #end if
        @CLASSIFICATION_FLAGS@
        #if $classification.model
            --model model
        #end if
        #if $classification.reference
            --reference reference/*/*
        #end if
        #if $genes.search == 'yes'
            --cas
            @CAS_FLAGS@
            #if $cas.proteins
                --proteins proteins/*/*
            #end if
        #end if
        @REPORT_FLAGS@
        --output result
        @KEEP_GOING@
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="assemblies"/>
        <conditional name="genes">
            <param name="search" type="select" label="Also find the cas genes" help="Lists every system, and settles each array's call by them. It takes longer.">
                <option value="no" selected="true">No</option>
                <option value="yes">Yes</option>
            </param>
            <when value="no"/>
            <when value="yes">
                <expand macro="cas_options">
                    <expand macro="proteins"/>
                </expand>
            </when>
        </conditional>
        <expand macro="detection_preset"/>
        <expand macro="detection_options"/>
        <expand macro="filter_options"/>
        <expand macro="validation_options">
            <expand macro="validator"/>
        </expand>
        <expand macro="classification_options">
            <expand macro="model_and_reference"/>
        </expand>
        <expand macro="report_options"/>
    </inputs>
    <outputs>
        <expand macro="result_outputs"/>
        <expand macro="system_outputs" when="genes['search'] == 'yes'"/>
        <data name="page" format="html" from_work_dir="result/report.html" label="${tool.name} on ${on_string}: report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="11">
            <param name="fasta" value="C.diphtheriae.fna.gz,repeats.txt" ftype="fasta"/>
            <conditional name="genes">
                <param name="search" value="yes"/>
            </conditional>
            <output name="arrays" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="C\.diphtheriae\tdiphtheriae_1\t.*\tII-C\tII-C\t.*cas9:.*\tagree"/>
                </assert_contents>
            </output>
            <output name="samples" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="C\.diphtheriae\t.*\t45000\tok"/>
                    <has_text_matching expression="repeats\.txt\t.*\terror\trepeats\.txt, line 1: "/>
                </assert_contents>
            </output>
            <output name="systems" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="\tII-C\tcas9:.*\tC\.diphtheriae:diphtheriae_1:208"/>
                </assert_contents>
            </output>
            <output name="spacers" ftype="fasta">
                <assert_contents>
                    <has_text_matching expression="ATGATACGCGGGCTGATGCGCGGCATGC|GCATGCCGCGCATCAGCCCGCGTATCAT"/>
                </assert_contents>
            </output>
            <output name="record" ftype="json">
                <assert_contents>
                    <has_text text="cas_benchmark"/>
                </assert_contents>
            </output>
            <output name="page" ftype="html">
                <assert_contents>
                    <has_text text="II-C"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Finds the CRISPR arrays in your assemblies, rejects look-alikes, and names each array's CRISPR-Cas subtype from its
repeat, which works even where the *cas* genes were lost to a contig break. The default settings suit most data.

**Input**

Assembled genomes or metagenomes as FASTA, GenBank or EMBL. Assemble reads first.

**Output**

Start with the **report**. The other datasets are the arrays, their distinct repeats, the rejected candidates with
the reason for each, the samples (also those with no array, or with an error), GFF3 for a genome browser, spacers
for BLAST, and a record of versions and settings for your methods section. With *cas* genes there are also the
systems, their genes and their proteins.

@ARRAY_HELP@
@SUBTYPE_HELP@
@REPORT_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
