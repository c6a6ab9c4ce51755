//! Builds Rust.

use std::fs;

use anyhow::Result;
use bstr::ByteSlice;

use crate::os::stack;
use crate::program::build_request::BuildRequest;
use crate::program::os_strings::os_strings;
use crate::program::runnable::Runnable;

pub fn build(request: &BuildRequest) -> Result<Runnable> {
    let BuildRequest { tool, source, build_options, .. } = request;
    let has = |flag: &str| build_options.flags.iter().any(|own| own.contains(flag));
    // It refuses either of these twice.
    let defaults = [("-O", "opt-level"), ("--edition=2021", "--edition")];
    let defaults = defaults.into_iter().filter(|(_, rival)| !has(rival)).map(|(flag, _)| flag);
    let linking = || {
        os_strings![..stack::linker_flag(request.stack_size()).map(|it| format!("-Clink-arg={it}"))]
    };
    let flags = os_strings![..defaults, "--crate-name=solution", source, ..&build_options.flags];
    let inputs = || {
        // It lists each file that is read on a line `name:`, and each variable with its value.
        let listing = tool.run(os_strings![..&flags, "--emit=dep-info", "-o", "-"])?;
        let files = listing.lines().filter_map(|line| line.strip_suffix(b":"));
        let contents: Option<Vec<_>> = files
            .map(|name| fs::read(name.replace("\\ ", " ").to_path_lossy()).ok())
            .map(|text| text.filter(|text| !text.contains_str("asm")))
            .collect();
        let identity = tool.fingerprint(os_strings!["-vV"])?;
        Ok(contents.map(|contents| (identity, contents, listing.clone())))
    };
    request.build_native(&flags, inputs, linking)
}
