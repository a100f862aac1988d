<tool id="crisprsift_train_model" name="crisprsift train model" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>trains a subtype model or a validator on your own table</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements" tool="train_model"/>
    <command><![CDATA[
        @PRELUDE@
        #if $kind.name == 'subtype'
            #set $training = $kind.training
            train_model subtype '$kind.table' @THREADS@ --preset $kind.preset
            @TRAINING_FLAGS@
        #else
            train_model validator '$kind.table' @THREADS@ --preset $kind.preset --seed $kind.seed
        #end if
        --output model &&
        tar -C model -cf result/model.tar model.json weights.npz &&
        mv model/model.json result/ &&
        rm model/weights.npz
    ]]></command>
    <inputs>
        <conditional name="kind">
            <param name="name" type="select" label="What to train">
                <option value="subtype" selected="true">A subtype model, for crisprsift classify</option>
                <option value="validator">A forest, for crisprsift validate</option>
            </param>
            <when value="subtype">
                <param name="table" type="data" format="@TABLE_FORMATS@" label="Typed repeats" help="A table with columns repeat and subtype."/>
                <expand macro="training_preset"/>
                <expand macro="training_options"/>
            </when>
            <when value="validator">
                <param name="table" type="data" format="@TABLE_FORMATS@" label="Labelled arrays" help="An array table with a column label: 1 for a real array, 0 for a look-alike. With CRF's preset: real repeats, in a column repeat."/>
                <param argument="--preset" type="select" label="Preset">
                    <option value="default" selected="true">crisprsift's defaults</option>
                    <option value="crf">CRF (Wang and Liang 2017)</option>
                </param>
                <param argument="--seed" type="integer" value="0" min="0" max="2147483647" label="Random seed"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="model" format="tar" from_work_dir="result/model.tar" label="${tool.name} on ${on_string}: model"/>
        <data name="summary" format="json" from_work_dir="result/model.json" label="${tool.name} on ${on_string}: summary"/>
        <collection name="evaluation" type="list" label="${tool.name} on ${on_string}: evaluation">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.(?P&lt;ext&gt;tsv|png|svg|json)" directory="model"/>
            <filter>kind['name'] == 'subtype'</filter>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <conditional name="kind">
                <param name="name" value="subtype"/>
                <param name="table" value="typed_repeats.tsv" ftype="tabular"/>
                <section name="training">
                    <param name="folds" value="2"/>
                    <param name="epochs" value="4"/>
                    <param name="networks" value="1"/>
                </section>
            </conditional>
            <output name="model" ftype="tar">
                <assert_contents>
                    <has_size min="10000"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;kind&quot;: &quot;subtype&quot;"/>
                    <has_text text="I-F"/>
                </assert_contents>
            </output>
            <output_collection name="evaluation" type="list">
                <element name="importance" ftype="tsv">
                    <assert_contents>
                        <has_text text="I-E"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="2">
            <conditional name="kind">
                <param name="name" value="validator"/>
                <param name="table" value="typed_repeats.tsv" ftype="tabular"/>
                <param name="preset" value="crf"/>
            </conditional>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_text text="&quot;kind&quot;: &quot;validator&quot;"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Trains a model on your own examples, for instance to teach **crisprsift classify** a subtype that it doesn't know.
The model knows only the subtypes in your table, so include the common ones too.

**Output**

- the model: choose it under *Classification settings* or *Validation settings* in the other tools
- a summary, with the scores on examples that were held out of training
- for a subtype model, the evaluation: scores for each subtype, a confusion matrix, plots, and the k-mers that matter most
    ]]></help>
    <expand macro="citations"/>
</tool>
