//! Phrases that many messages share.

/// "1 ladder", "2 ladders".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The end of a summary line, for a command that an interrupt may have cut short.
pub fn skipped_suffix(skipped: usize) -> String {
    if skipped == 0 {
        String::new()
    } else {
        format!("; interrupted, {} skipped", count(skipped, "case"))
    }
}

/// Such as "a, b and 3 more".
pub fn abbreviated_list(names: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = names.len().saturating_sub(most);
    let named = names.take(most).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{named} and {more} more") } else { named }
}
