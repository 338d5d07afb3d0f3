//! Gives the main thread, which mods run on, the 8 MiB of stack on Windows that it has elsewhere.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |name, value| std::env::var(name).is_ok_and(|it| it == value);
    if is("CARGO_CFG_TARGET_OS", "windows") {
        let msvc = is("CARGO_CFG_TARGET_ENV", "msvc");
        let flag = if msvc { "/STACK:8388608" } else { "-Wl,--stack,8388608" };
        println!("cargo::rustc-link-arg-bins={flag}");
    }
}
