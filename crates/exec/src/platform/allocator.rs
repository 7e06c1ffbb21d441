//! Keeps glibc's allocator from holding on to memory that has been freed. Other systems' are left as they are.

/// Each thread would get an arena of its own, which stays as large as the most that it has ever held.
/// Call it before any thread starts.
pub fn share_arenas() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it sets a number.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}

/// Gives the free pages back to the system.
pub fn release_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it touches only what is free, under the allocator's locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
