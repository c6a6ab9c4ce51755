//! A `bits/stdc++.h` for the C++ libraries that do not have one, such as Clang's on macOS.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::program::cache::{self, Artifact};

/// The headers that GCC's `bits/stdc++.h` includes, separated by spaces.
const STANDARD_HEADERS: &str = "\
    algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal \
    cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype deque exception format \
    forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream \
    iterator limits list locale map memory mutex new numbers numeric optional ostream queue \
    random ranges ratio regex set span sstream stack stdexcept streambuf string string_view \
    thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray \
    variant vector";

/// Returns a directory that contains a `bits/stdc++.h`.
pub fn build() -> Result<Artifact> {
    let write_header = |directory: &Path| {
        let mut header = String::new();
        for name in STANDARD_HEADERS.split(' ') {
            header += &format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
        }
        fs::create_dir(directory.join("bits"))?;
        fs::write(directory.join("bits/stdc++.h"), header)?;
        Ok(())
    };
    cache::get_or_build(&STANDARD_HEADERS, &write_header)
}
