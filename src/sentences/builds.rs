//! Messages that gradekit adds to the log of a failed build.

sentences! {
    the_build(ending: &super::ProgramTerminationMessage) = "error: the build {ending}";
    built_nothing() = "the build succeeded but made no program";
    nothing_to_run(name: &str) = "there is no `{name}` to run";
}
