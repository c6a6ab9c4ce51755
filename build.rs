//! Makes Cargo rebuild the program when a file under `cases/` is added, removed or changed.
//!
//! The built-in cases are embedded with `include_dir!`. The compiler tracks only the files that
//! the macro embedded last time, so without this script Cargo would not notice a new one.

fn main() {
    println!("cargo::rerun-if-changed=cases");
}
