//! The `bowline` binary.

/// musl's own allocator is slow. glibc's keeps what one thread frees from the others, so that large
/// documents take their memory once in each thread.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    bowline::cli::main()
}
