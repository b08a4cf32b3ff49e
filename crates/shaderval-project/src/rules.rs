//! The rules about what shaderval.toml declares.

shaderval_diagnostics::rules! {
    language: Any, spec: "";

    /// Each pattern of `[[pipelines]]` matches some file, and each table makes some pipeline.
    ///
    /// It is reported on shaderval.toml, when a run takes that file's whole folder. List a stage that no pipeline
    /// needs to have under `optional`.
    pub PIPELINE_PATTERN = "pipeline-pattern", severity: Warning;

    /// The `files` of each of `[[overrides]]`, `[[permutations]]` and `[[specialisations]]` match some shader.
    ///
    /// It is reported on shaderval.toml, when a run takes that file's whole folder. Globs start from that folder.
    pub UNUSED_TABLE = "unused-table", severity: Warning;

    /// The stages that `[[pipelines]]` declares beside a file are there, so that it is linked with them.
    ///
    /// List a file that stands alone under the table's `exclude`.
    pub PIPELINE_STAGE_ABSENT = "pipeline-stage-absent", severity: Warning;
}
