<tool id="crisprsift_cas_benchmark" name="crisprsift cas genes" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>settles each array's call by the cas genes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="cas_benchmark"/>
    <command><![CDATA[
        @PRELUDE@
        #if $fasta
            $link($fasta, 'fasta')
        #end if
        #if $cas.proteins
            $link([$cas.proteins], 'proteins')
        #end if
        cas_benchmark '$table' @THREADS@ --preset $preset
        #if $systems
            --systems '$systems'
        #end if
        #if $fasta
            --fasta fasta/*/*
        #end if
        @CAS_FLAGS@
        #if $cas.proteins
            --proteins proteins/*/*
        #end if
        #if $write_proteins
            --write-proteins result/proteins.faa
        #end if
        #if $provenance
            --provenance result/record.json
        #end if
        --metrics result/metrics.tsv --output result/arrays.tsv
        @NAME_COLUMNS@
    ]]></command>
    <inputs>
        <expand macro="table" help="From crisprsift classify."/>
        <param argument="--systems" type="data" format="@TABLE_FORMATS@" optional="true" label="Table of systems" help="From crisprsift find cas. Give either this or the assemblies."/>
        <expand macro="assemblies" optional="true" help="Those that the arrays were found in, under the same names. They are searched as crisprsift find cas would, or by blastx."/>
        <expand macro="cas_preset"/>
        <expand macro="cas_options">
            <expand macro="proteins"/>
        </expand>
        <param argument="--write-proteins" type="boolean" checked="false" label="Keep the proteins of the typed systems" help="As labelled FASTA, which blastx can search later."/>
        <expand macro="provenance"/>
    </inputs>
    <outputs>
        <expand macro="table_output" name="arrays" title="arrays"/>
        <expand macro="table_output" name="metrics" title="scores"/>
        <data name="typed_proteins" format="fasta" from_work_dir="result/proteins.faa" label="${tool.name} on ${on_string}: Cas proteins">
            <filter>write_proteins</filter>
        </data>
        <expand macro="record_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="table" value="arrays.tsv" ftype="tabular"/>
            <param name="fasta" value="C.diphtheriae.fna.gz" ftype="fasta.gz"/>
            <param name="write_proteins" value="true"/>
            <output name="arrays" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="2"/>
                    <has_text_matching expression="\tII-C\t\S*cas9:\d+-\d+:"/>
                    <has_text_matching expression="\tagree\t"/>
                </assert_contents>
            </output>
            <output name="metrics" ftype="tabular">
                <assert_contents>
                    <has_text_matching expression="typed_by_both\t.*\t1\t"/>
                </assert_contents>
            </output>
            <output name="typed_proteins" ftype="fasta">
                <assert_contents>
                    <has_text_matching expression="&gt;.*II-C"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Links each array to the CRISPR-Cas systems of its sample, and settles its call from the repeat, the genes beside it, its
sister arrays and the systems elsewhere. It also shows how well the calls from repeats hold in your data.

**Output**

The array table with more columns, among them:

- **call**, **call_basis**: the best answer, and what it rests on
- **system_id**: the systems that the array is linked to; empty for an orphan
- **cas_subtype**: the subtype of the genes nearby; empty if no telling gene is near, *multiple* if there are rival ones
- **cas_genes**, **cas_distance**: the genes with their positions, and how far the nearest lies from the array
- **cas_window_cut**: *yes* if the contig ends within the search, so that genes may be missing
- **cas_agreement**: whether genes and repeat say the same

The scores table gives precision and recall of the repeat calls for each subtype, taking the genes as the truth.
    ]]></help>
    <expand macro="citations"/>
</tool>
