//! The `bowline` binary.

/// musl's own allocator is slow, and has one lock for all threads.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // By default it keeps freed memory for seconds, and what the memory budget has handed on would count twice.
    #[cfg(target_env = "musl")]
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, 0);
    bowline::cli::main()
}
