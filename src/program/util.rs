//! Shorthands for writing command lines and for taking locks.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Builds a `Vec<OsString>` from strings and paths. `..list` inserts every item of a list:
///
/// ```text
/// os_strings!["gcc", ..&flags, source_path, "-o", &output_path]
/// ```
macro_rules! os_strings {
    (@push $strings:ident,) => {};
    (@push $strings:ident, ..$list:expr $(, $($rest:tt)*)?) => {
        $strings.extend($list.into_iter().map(std::ffi::OsString::from));
        $(os_strings!(@push $strings, $($rest)*);)?
    };
    (@push $strings:ident, $item:expr $(, $($rest:tt)*)?) => {
        os_strings!(@push $strings, ..[$item] $(, $($rest)*)?);
    };
    ($($items:tt)*) => {{
        let mut strings: Vec<std::ffi::OsString> = Vec::new();
        os_strings!(@push strings, $($items)*);
        strings
    }};
}
pub(super) use os_strings;

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
