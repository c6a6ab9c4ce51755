//! A macro for writing command lines that mix strings, paths and lists.

/// Builds a `Vec<OsString>` from anything that converts to an `OsString`.
///
/// It works like `vec!`, except that `..list` inserts every item of an iterator or a collection:
///
/// ```text
/// os_strings!["gcc", ..&flags, source_path, "-o", &output_path]
/// ```
macro_rules! os_strings {
    ($($items:tt)*) => {{
        let mut strings: Vec<std::ffi::OsString> = Vec::new();
        $crate::program::os_strings::push_os_strings!(strings, $($items)*);
        strings
    }};
}

/// Implements [`os_strings!`]: appends the first item to a vector, then recurses on the rest.
macro_rules! push_os_strings {
    // There are no items left.
    ($strings:ident,) => {};
    // The first item is a list.
    ($strings:ident, ..$list:expr $(, $($rest:tt)*)?) => {
        $strings.extend($list.into_iter().map(std::ffi::OsString::from));
        $($crate::program::os_strings::push_os_strings!($strings, $($rest)*);)?
    };
    // The first item is a single string or path, which is treated as a list of one.
    ($strings:ident, $item:expr $(, $($rest:tt)*)?) => {
        $crate::program::os_strings::push_os_strings!($strings, ..[$item] $(, $($rest)*)?);
    };
}

pub(super) use {os_strings, push_os_strings};
