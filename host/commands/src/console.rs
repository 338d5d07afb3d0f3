//! Reaching the user from a program that opens no console, as the one in Windows' archive does not.

#![allow(unsafe_code)]

use emberkeep_files::Problem;

/// Takes up the console of the terminal that started the program, if one did.
pub fn join() {
    #[cfg(windows)]
    {
        #[link(name = "kernel32")]
        unsafe extern "system" {
            safe fn AttachConsole(process: u32) -> i32;
        }
        const PARENT: u32 = u32::MAX;
        // It leaves output that was redirected as it is.
        AttachConsole(PARENT);
    }
}

/// Shows a problem in a dialog, if what is printed goes nowhere.
pub fn make_heard(problem: &Problem) {
    #[cfg(windows)]
    let is_unheard = std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null();
    #[cfg(not(windows))]
    let is_unheard = false;
    if is_unheard {
        emberkeep_window::alert(problem);
    }
}
