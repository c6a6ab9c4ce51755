//! A macro for writing command lines that mix strings, paths and lists.

/// The words of a command, from strings and paths. `..list` stands for all of a list's.
macro_rules! os_strings {
    ($($parts:tt)*) => {{
        let mut words: Vec<std::ffi::OsString> = Vec::new();
        $crate::program::os_strings::push_os_strings!(words, $($parts)*);
        words
    }};
}
macro_rules! push_os_strings {
    ($words:ident, $(..$list:expr $(, $($rest:tt)*)?)?) => {$(
        $words.extend($list.into_iter().map(std::ffi::OsString::from));
        $($crate::program::os_strings::push_os_strings!($words, $($rest)*);)?
    )?};
    ($words:ident, $word:expr $(, $($rest:tt)*)?) => {
        $crate::program::os_strings::push_os_strings!($words, ..[$word] $(, $($rest)*)?);
    };
}
pub(super) use {os_strings, push_os_strings};
