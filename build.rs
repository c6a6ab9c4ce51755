//! Tells Cargo about the built-in cases, and how to link the binary so that it starts quickly.

use std::env;

fn main() {
    // The built-in cases are embedded with `include_dir!`. The compiler tracks only the files that
    // the macro embedded last time, so without this line Cargo would not notice a new one.
    println!("cargo::rerun-if-changed=cases");

    // A position-independent executable has thousands of pointers to adjust each time it starts,
    // which takes about a tenth of the time of a short run. Loading GCC's unwinder as a shared
    // library would take a twentieth.
    if is_dynamically_linked_with_glibc() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}

fn is_dynamically_linked_with_glibc() -> bool {
    let target_setting = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    target_setting("OS") == "linux"
        && target_setting("ENV") == "gnu"
        && !target_setting("FEATURE").contains("crt-static")
}
