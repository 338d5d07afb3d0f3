//! `emberkeep.com`, which Windows runs for the word `emberkeep` in a terminal.
//!
//! `emberkeep.exe` opens no console, and a shell does not wait for such a program. It waits for this.

#![allow(unsafe_code)]

use std::process::{Command, exit};

fn main() -> std::io::Result<()> {
    #[cfg(windows)]
    leave_ctrl_c_to_the_game();
    let game = std::env::current_exe()?.with_extension("exe");
    exit(Command::new(game).args(std::env::args_os().skip(1)).status()?.code().unwrap_or(1))
}

#[cfg(windows)]
fn leave_ctrl_c_to_the_game() {
    extern "system" fn handled(_: u32) -> i32 {
        1
    }
    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    }
    SetConsoleCtrlHandler(handled, 1);
}
