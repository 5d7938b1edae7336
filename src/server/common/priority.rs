//! Letting the threads that carry moves go first.

/// In steps of niceness. A thread has about three times the share of one that is five steps nicer.
pub const LOW: i32 = 10;
pub const LESS_LOW: i32 = 5;

/// For this thread, and any that it starts. Only on Linux is niceness a thread's own; on another
/// Unix it would slow the whole server.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub fn lower(steps: i32) {
    #[cfg(target_os = "linux")]
    #[expect(unsafe_code)]
    // SAFETY: `nice` takes a number and touches no memory of ours. Failing changes nothing.
    unsafe {
        libc::nice(steps);
    }
    #[cfg(windows)]
    #[expect(unsafe_code)]
    // SAFETY: the handle always stands for this thread. Failing changes nothing.
    unsafe {
        use windows_sys::Win32::System::Threading::{
            GetCurrentThread, SetThreadPriority, THREAD_PRIORITY_BELOW_NORMAL,
        };
        SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
    }
}
