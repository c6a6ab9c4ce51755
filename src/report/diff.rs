//! Formats the difference between the expected and the actual output as a coloured diff.

use similar::algorithms::{Capture, lcs};
use similar::{ChangeTag, DiffOp, DiffTag};

use crate::text::compare::Difference;
use crate::text::style::{DIM, ERROR, SUCCESS, paint};

/// Formats the excerpts of the two outputs as a unified diff, whose header says where they came
/// from. A space follows each marker, so that it is not read as the sign of a number.
pub fn format_diff(
    difference: &Difference,
    expected_source: Option<&str>,
    actual_source: Option<&str>,
) -> String {
    let Difference { expected, actual, .. } = difference;
    let is_truncated = expected.is_truncated || actual.is_truncated;

    let mut operations = diff_lines(&expected.lines, &actual.lines);
    if is_truncated {
        drop_trailing_changes(&mut operations);
    }

    let header = |color, title, source: Option<&str>| match source {
        Some(source) => paint(color, format!("{title} ({source})")),
        None => paint(color, title),
    };
    let mut lines = vec![
        header(ERROR, "--- expected", expected_source),
        header(SUCCESS, "+++ actual", actual_source),
    ];
    let (expected_line, actual_line) = (expected.first_line_number, actual.first_line_number);
    if expected_line > 1 || actual_line > 1 {
        let position =
            format!("expected from line {expected_line}, actual from line {actual_line}");
        lines.push(paint(DIM, format!("@@ {position} @@")));
    }
    for change in
        operations.iter().flat_map(|step| step.iter_changes(&expected.lines, &actual.lines))
    {
        lines.push(match change.tag() {
            ChangeTag::Equal => format!("  {}", change.value()),
            ChangeTag::Delete => paint(ERROR, format_args!("- {}", change.value())),
            ChangeTag::Insert => paint(SUCCESS, format_args!("+ {}", change.value())),
        });
    }
    if is_truncated {
        lines.push(paint(DIM, "… the remaining lines are not shown"));
    }
    lines.join("\n") + "\n"
}

/// An excerpt has only about a dozen lines, so the simple longest-common-subsequence algorithm is
/// fast enough, and it compiles much faster than the other algorithms in `similar`.
fn diff_lines(old: &[String], new: &[String]) -> Vec<DiffOp> {
    let mut capture = Capture::new();
    let Ok(()) = lcs::diff(&mut capture, old, 0..old.len(), new, 0..new.len());
    capture.into_ops()
}

/// Removes the changes that follow the last run of equal lines, if an earlier change exists.
///
/// After a missing or an extra line, two truncated excerpts end at different places. The lines
/// that are left over at the end look like a second difference, but they are not one.
fn drop_trailing_changes(operations: &mut Vec<DiffOp>) {
    let is_equal = |operation: &DiffOp| operation.tag() == DiffTag::Equal;
    if let Some(last_equal) = operations.iter().rposition(is_equal)
        && !operations[..last_equal].iter().all(is_equal)
    {
        operations.truncate(last_equal + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Diffs two truncated excerpts, given with spaces between their lines.
    fn diff_truncated(expected: &str, actual: &str) -> Vec<DiffTag> {
        let lines = |text: &str| text.split(' ').map(str::to_owned).collect::<Vec<_>>();
        let mut operations = diff_lines(&lines(expected), &lines(actual));
        drop_trailing_changes(&mut operations);
        operations.into_iter().map(DiffOp::tag).collect()
    }

    #[test]
    fn a_missing_line_is_not_also_shown_as_an_extra_line_at_the_end() {
        let tags = diff_truncated("1 2 3 4", "1 3 4 5");
        assert!(tags.contains(&DiffTag::Delete), "{tags:?}");
        assert!(!tags.contains(&DiffTag::Insert), "{tags:?}");
    }

    #[test]
    fn the_only_difference_is_kept_when_it_is_at_the_end() {
        assert_eq!(diff_truncated("1 2", "1"), [DiffTag::Equal, DiffTag::Delete]);
    }
}
