//! The Ninefold server.

fn main() -> std::process::ExitCode {
    ninefold::server::main()
}
