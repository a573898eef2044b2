fn main() -> std::process::ExitCode {
    afterimage::main()
}
