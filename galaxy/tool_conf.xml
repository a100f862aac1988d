<toolbox tool_path="${tool_conf_dir}">
    <section id="crisprsift" name="CRISPR arrays">
        <tool file="run.xml"/>
        <tool file="find_arrays.xml"/>
        <tool file="import_arrays.xml"/>
        <tool file="filter_arrays.xml"/>
        <tool file="rf_validate.xml"/>
        <tool file="featurize.xml"/>
        <tool file="classify.xml"/>
        <tool file="find_cas.xml"/>
        <tool file="cas_benchmark.xml"/>
        <tool file="export_arrays.xml"/>
        <tool file="merge_results.xml"/>
        <tool file="make_report.xml"/>
        <tool file="train_model.xml"/>
    </section>
</toolbox>
