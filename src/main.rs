fn main() -> std::process::ExitCode {
    gradekit::main()
}
