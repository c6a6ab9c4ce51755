//! The file name patterns of `submissions.yaml`, which have only `*` and `{a,b}`.
//!
//! A glob library would also give `?` and `[` a meaning, which they do not have in this format.

use std::collections::BTreeSet;

/// The lengths of those prefixes of a name that the pattern so far can match.
type MatchedLengths = BTreeSet<usize>;

/// Returns true if `pattern` matches the whole of `name`.
///
/// It follows all the possible matches at once, so no pattern can make it take exponential time.
pub fn matches(pattern: &str, name: &str) -> bool {
    let mut lengths = MatchedLengths::from([0]);
    let mut rest = pattern;
    while let Some((before_group, group_start)) = rest.split_once('{')
        && let Some((choices, after_group)) = group_start.split_once('}')
    {
        let at_group = advance(&lengths, before_group, name);
        lengths = choices.split(',').flat_map(|choice| advance(&at_group, choice, name)).collect();
        rest = after_group;
    }
    advance(&lengths, rest, name).contains(&name.len())
}

/// Extends each match by `piece`, which is a part of a pattern that has no braces.
fn advance(lengths: &MatchedLengths, piece: &str, name: &str) -> MatchedLengths {
    let mut lengths = lengths.clone();
    for byte in piece.bytes() {
        lengths = match byte {
            b'*' => {
                lengths.into_iter().flat_map(|length| length..=end_of_part(name, length)).collect()
            }
            _ => {
                let continues = |&length: &usize| name.as_bytes().get(length) == Some(&byte);
                lengths.into_iter().filter(continues).map(|length| length + 1).collect()
            }
        };
    }
    lengths
}

/// Returns the position of the first `/` from `start` on, which `*` does not match, or else the
/// end.
fn end_of_part(name: &str, start: usize) -> usize {
    start + name.bytes().skip(start).take_while(|&byte| byte != b'/').count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn patterns_match_without_trying_every_choice() {
        let many_choices = "{,a}".repeat(200);
        for (pattern, is_match) in [
            ("*.{c,py}", true),
            ("a*a*.p{y*}", true),
            ("{a", false),
            ("*.c", false),
            (&format!("{many_choices}.py"), true),
            (&many_choices, false),
        ] {
            assert_eq!(super::matches(pattern, "aaa.py"), is_match, "{pattern}");
        }
    }
}
