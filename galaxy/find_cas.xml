<tool id="crisprsift_find_cas" name="crisprsift find cas" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds every CRISPR-Cas system in assemblies</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="find_cas"/>
    <command><![CDATA[
        @PRELUDE@
        $link($fasta, 'fasta')
        find_cas fasta/*/* @THREADS@
        @SEARCH_FLAGS@
        #if $provenance
            --provenance result/record.json
        #end if
        --genes result/cas_genes.tsv --proteins result/cas_proteins.faa --output result/systems.tsv
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="assemblies"/>
        <expand macro="search_options"/>
        <expand macro="provenance"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="systems" title="systems"/>
        <expand macro="table_output" name="cas_genes" title="cas genes"/>
        <data name="cas_proteins" format="fasta" from_work_dir="result/cas_proteins.faa" label="${tool.name} on ${on_string}: Cas proteins"/>
        <expand macro="record_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="fasta" value="C.diphtheriae.fna.gz" ftype="fasta.gz"/>
            <output name="systems" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="C\.diphtheriae\tdiphtheriae_1\t.*\tII-C\tcas9:\d+-\d+:"/>
                </assert_contents>
            </output>
            <output name="cas_genes" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="4"/>
                    <has_text_matching expression="\tcas1\tII-C\t"/>
                </assert_contents>
            </output>
            <output name="cas_proteins" ftype="fasta">
                <assert_contents>
                    <has_text text="gene=cas9 subtype=II-C"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Searches whole assemblies for *cas* genes, with or without an array beside them, and names each system's subtype.
To link the systems to arrays, give both tables to **crisprsift cas genes**. **crisprsift run** can do all of it at once.

**Output**

The systems table has one row for each system. Positions start at 1 and include both ends.

- **subtype**: such as I-E; a bare type where the genes fit several; *untyped* for *cas1* and *cas2* on their own
- **genes**: each with its position and strand
- **interference**, **adaptation**: the share of each module's genes that is there. **missing_genes** names the rest
- **broken_genes**: those that are in pieces, as after a frameshift
- **cut**: *yes* if the contig ends at the operon, so that genes may be missing

The other datasets have a row for each gene, and its protein as FASTA.
    ]]></help>
    <expand macro="citations"/>
</tool>
