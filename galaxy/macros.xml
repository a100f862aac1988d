<macros>
    <import>options.xml</import>
    <token name="@TOOL_VERSION@">0.2.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.2</token>
    <!-- As CONTAINER_REGISTRY in `make containers`. -->
    <token name="@REGISTRY@">localhost/crisprsift</token>
    <token name="@SEQUENCE_FORMATS@">fasta,fasta.gz,genbank,genbank.gz,embl</token>
    <token name="@TABLE_FORMATS@">tabular,tsv,csv</token>

    <xml name="requirements" tokens="tool">
        <edam_topics>
            <edam_topic>topic_0080</edam_topic>
        </edam_topics>
        <requirements>
            <container type="docker">@REGISTRY@/@TOOL@:@TOOL_VERSION@</container>
        </requirements>
        <required_files>
            <include path="column_names.py"/>
        </required_files>
        <stdio>
            <exit_code range="137" level="fatal_oom" description="Out of memory"/>
            <exit_code range="1:" level="fatal"/>
            <exit_code range=":-1" level="fatal"/>
        </stdio>
        <version_command>crisprsift --version</version_command>
    </xml>

    <!-- Every command starts with this. A sample is named after its file, so `link` gives each dataset's
         file its name, reduced to safe characters. A folder each keeps the order and lets the tool see duplicates. -->
    <token name="@PRELUDE@"><![CDATA[
        #import re
        #import shlex
        #def link($datasets, $folder)
            #for $at, $dataset in enumerate($datasets)
                #set $name = re.sub(r'[^A-Za-z0-9_.-]', '_', str($dataset.element_identifier)).lstrip('.')[:200]
                #set $place = '%s/%06d' % ($folder, $at)
                mkdir -p '$place' && ln -s '$dataset' '$place/$name' &&
            #end for
        #end def
        ## Only the two files that a model consists of, and only their content: an archive may hold links.
        #def unpack($archive, $folder)
            mkdir '$folder' &&
            #for $member in ('model.json', 'weights.npz')
                tar -xOf '$archive' '$member' > '$folder/$member' &&
            #end for
        #end def
        mkdir -p result &&
    ]]></token>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <!-- An unreadable assembly gives exit code 1 and a row in the samples table. It fails the job only if no other was read. -->
    <token name="@KEEP_GOING@"><![CDATA[|| { code=\$?; [ \$code = 1 ] && cut -f 5 result/samples.tsv 2>/dev/null | grep -cx ok >/dev/null || exit \$code; }]]></token>
    <!-- Every command that writes tables ends with this. Each table is result/NAME.tsv, for the output NAME. -->
    <token name="@NAME_COLUMNS@"><![CDATA[&& python3 '$__tool_directory__/column_names.py' result/*.tsv > galaxy.json]]></token>

    <xml name="assemblies" token_optional="false" token_label="Assemblies" token_help="Genomes, bins or metagenome contigs, not reads. Each dataset, or each element of a list, is one sample and is named after it.">
        <param name="fasta" type="data" format="@SEQUENCE_FORMATS@" multiple="true" optional="@OPTIONAL@" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="table" tokens="help">
        <param name="table" type="data" format="@TABLE_FORMATS@" label="Array table" help="@HELP@"/>
    </xml>
    <xml name="validator">
        <param argument="--validator" type="data" format="tar" optional="true" label="Your own forest" help="From crisprsift train model, in place of the bundled one."/>
    </xml>
    <xml name="model_and_reference">
        <param argument="--model" type="data" format="tar" optional="true" label="Your own subtype model" help="From crisprsift train model, in place of the bundled one."/>
        <param argument="--reference" type="data" format="@TABLE_FORMATS@" optional="true" label="Your own known repeats" help="A table with columns repeat and strain, in place of the bundled catalogue."/>
    </xml>
    <xml name="proteins">
        <param argument="--proteins" type="data" format="fasta,fasta.gz" optional="true" label="Subtype-labelled Cas proteins" help="Needed for blastx, and only for it. crisprsift cas genes can write such a file."/>
    </xml>
    <xml name="provenance">
        <param argument="--provenance" type="boolean" checked="false" label="Record versions and parameters" help="For crisprsift merge results, and through it the report."/>
    </xml>

    <xml name="record_output">
        <data name="record" format="json" from_work_dir="result/record.json" label="${tool.name} on ${on_string}: record">
            <filter>provenance</filter>
        </data>
    </xml>
    <xml name="table_output" tokens="name,title">
        <data name="@NAME@" format="tabular" from_work_dir="result/@NAME@.tsv" label="${tool.name} on ${on_string}: @TITLE@">
            <yield/>
        </data>
    </xml>
    <xml name="result_outputs">
        <expand macro="table_output" name="arrays" title="arrays"/>
        <expand macro="table_output" name="repeats" title="distinct repeats"/>
        <expand macro="table_output" name="rejected" title="rejected"/>
        <expand macro="table_output" name="samples" title="samples"/>
        <data name="gff3" format="gff3" from_work_dir="result/arrays.gff3" label="${tool.name} on ${on_string}: GFF3"/>
        <data name="spacers" format="fasta" from_work_dir="result/spacers.fna" label="${tool.name} on ${on_string}: spacers"/>
        <data name="record" format="json" from_work_dir="result/run.json" label="${tool.name} on ${on_string}: record"/>
    </xml>
    <xml name="system_outputs" tokens="when">
        <data name="systems" format="tabular" from_work_dir="result/systems.tsv" label="${tool.name} on ${on_string}: systems">
            <filter>@WHEN@</filter>
        </data>
        <data name="cas_genes" format="tabular" from_work_dir="result/cas_genes.tsv" label="${tool.name} on ${on_string}: cas genes">
            <filter>@WHEN@</filter>
        </data>
        <data name="cas_proteins" format="fasta" from_work_dir="result/cas_proteins.faa" label="${tool.name} on ${on_string}: Cas proteins">
            <filter>@WHEN@</filter>
        </data>
    </xml>

    <token name="@ARRAY_HELP@"><![CDATA[
The array table has one row for each array. Positions start at 1 and include both ends.

- **sample**, **contig**, **start**, **end**: where the array lies
- **n_repeats**, **consensus**: how many copies of the repeat it has, and their typical sequence
- **repeats**, **spacers**: every copy and spacer, comma-separated, as they read on the forward strand
- **flags**: such as *contig_end* (the array may go on past the contig) or *degenerate_last* (the last copy is worn)
]]></token>
    <token name="@SUBTYPE_HELP@"><![CDATA[
- **call**, **call_basis**: an array's best answer, such as I-E, and what it rests on. Report this one.
- **subtype**: the repeat's own opinion, or *unassigned* when the model isn't sure enough
- **best_subtype**, **probability**: the likeliest subtype even when unsure, and the chance that it is right
- **strand**: the direction of transcription: +, - or a dot for unsure. **strand_probability** and **strand_basis** say how sure, and why
- **closest_repeat**, **edit_distance**, **closest_strain**: the most similar known repeat, and where it was seen
- **novel**: *yes* if the repeat is far from every known one
]]></token>
    <token name="@REPORT_HELP@"><![CDATA[
The report is one file that works offline. If Galaxy shows only a plain table, it has removed the report's scripts:
download the dataset and open it in your browser.
]]></token>

    <xml name="citations">
        <citations>
            <citation type="doi">10.1089/crispr.2021.0021</citation>
            <citation type="doi">10.7717/peerj.3219</citation>
            <citation type="doi">10.1089/crispr.2020.0059</citation>
        </citations>
    </xml>
</macros>
