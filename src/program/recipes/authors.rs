//! Tells whether two files in one directory may belong to the same student.
//!
//! Learning platforms put the files of a whole class into one directory, and one student's file
//! must not become part of another's program.

use std::path::Path;

/// What Moodle and Blackboard put between the student and the original file name.
const SEPARATORS: [&str; 2] = ["_assignsubmission_", "_attempt_"];

/// Returns true if a learning platform has named the files after different students, or has named
/// only one of them.
pub fn have_different_authors(first: &Path, second: &Path) -> bool {
    author(first) != author(second)
}

/// Returns the part of a file's name by which a learning platform identifies the student.
pub fn author(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    if let Some((author, _)) = SEPARATORS.iter().find_map(|separator| name.split_once(separator)) {
        return Some(author.to_owned());
    }
    // Canvas writes `STUDENT_[LATE_]USER-ID_FILE-ID_NAME`.
    let parts: Vec<&str> = name.split('_').filter(|&part| part != "LATE").collect();
    let is_number = |part: &str| part.parse::<u64>().is_ok();
    let are_ids = |parts: &[&str]| is_number(parts[1]) && is_number(parts[2]);
    let end_of_student = parts.windows(4).position(are_ids)?;
    Some(parts[..end_of_student + 2].join("_"))
}

/// Returns true if a function was probably meant as the entry point, like `Main` or `mian`. Its
/// file is then somebody's solution, even though it cannot be started.
///
/// `parameters` are the tokens between its parentheses.
pub fn resembles_main(name: &str, parameters: &[&str]) -> bool {
    let takes_arguments = parameters.contains(&"argv")
        || (parameters.contains(&"String") && !parameters.contains(&",") && parameters.len() > 2);
    match strsim::damerau_levenshtein(&name.to_lowercase(), "main") {
        0 => true,
        // These are ordinary names, such as that of the smallest item of a heap.
        1 if ["min", "gain"].contains(&name) => parameters.contains(&"args"),
        1 => takes_arguments || matches!(parameters, [] | ["void"]),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_author_comes_from_the_names_that_platforms_give() {
        for (name, expected) in [
            ("lms/kimminsu_123_456_main-1.c", Some("kimminsu_123")),
            ("kimminsu_LATE_123_457_util.c", Some("kimminsu_123")),
            ("Kim Minsu_123_assignsubmission_file_main.c", Some("Kim Minsu_123")),
            ("HW 1_kim_attempt_2026-03-02-10-00-00_main.c", Some("HW 1_kim")),
            ("boj_16928_main.c", None),
        ] {
            assert_eq!(author(name.as_ref()).as_deref(), expected, "{name}");
        }
    }

    #[test]
    fn only_near_misses_resemble_main() {
        assert!(resembles_main("Main", &["int", "n"]));
        assert!(resembles_main("mian", &["void"]));
        assert!(resembles_main("man", &["String", "[", "]", "x"]));
        assert!(!resembles_main("min", &[]));
        assert!(!resembles_main("mail", &["int", "n"]));
    }
}
