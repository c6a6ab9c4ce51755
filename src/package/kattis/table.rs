//! Every file, directory and key of the package format, with what becomes of it.
//!
//! It covers the versions `legacy`, `legacy-icpc` and `2025-09` with its drafts, and the additions
//! of DOMjudge. A name that is not here is reported as unknown. `docs/packages.md` has the same
//! table.

use Treatment::{Irrelevant, Noted, Points, Refused, Supported, Unknown};

/// What becomes of one part of a package.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    /// The loader reads it, and reports any value that it cannot honour.
    Supported,
    /// It has no effect on judging.
    Irrelevant,
    /// It only affects the points, which are not computed. One note names all such keys.
    Points,
    /// It is ignored, and a note gives this reason.
    Noted(&'static str),
    /// Ignoring it could change a verdict, so the package is refused. The text names the feature.
    Refused(&'static str),
    /// The format does not define the name in this place.
    Unknown,
}

/// The names that may appear in one place. Each row has its names separated by spaces.
pub struct Table(&'static [(Treatment, &'static str)]);

impl Table {
    pub fn treatment_of(&self, name: &str) -> Treatment {
        let row = self.0.iter().find(|(_, names)| names.split(' ').any(|known| known == name));
        row.map_or(Unknown, |&(treatment, _)| treatment)
    }

    pub fn supported_names(&self) -> impl Iterator<Item = &'static str> {
        let rows = self.0.iter().filter(|(treatment, _)| *treatment == Supported);
        rows.flat_map(|(_, names)| names.split(' '))
    }
}

const STATIC_VALIDATION: Treatment = Refused("validating the source of a submission");

/// The entries of the package's own directory.
pub const ROOT_ENTRIES: Table = Table(&[
    (
        Supported,
        "problem.yaml domjudge-problem.ini data submissions generators input_validators \
         input_format_validators output_validator output_validators",
    ),
    (
        Irrelevant,
        "statement problem_statement problem.pdf problem.html problem.txt attachments solution \
         input_visualizer output_visualizer README.md",
    ),
    (Refused("adding files to every submission"), "include"),
    (STATIC_VALIDATION, "static_validator"),
    (Refused("a grader that computes its own scores"), "graders"),
]);

/// The entries of `data/`.
pub const DATA_ENTRIES: Table = Table(&[(
    Supported,
    "sample secret invalid_input invalid_output valid_output testdata.yaml test_group.yaml",
)]);

/// The keys of `problem.yaml`.
pub const PROBLEM_KEYS: Table = Table(&[
    (Supported, "problem_format_version type validation validator_flags limits"),
    (
        Irrelevant,
        "name uuid version author credits source source_url license rights_owner embargo_until \
         keywords",
    ),
    (Points, "grading scoring"),
    (Noted("a solution may be in any language"), "languages"),
    (Noted("a solution may always write files in its own directory"), "allow_file_writing"),
    (Refused("substituting constants into programs"), "constants"),
]);

/// The keys under `limits` in `problem.yaml`.
pub const LIMIT_KEYS: Table = Table(&[
    (
        Supported,
        "time_limit time_multiplier time_multipliers time_resolution time_safety_margin memory output",
    ),
    (Irrelevant, "validation_passes"),
    (Noted("the size of a solution is not limited"), "code"),
    (
        Noted("compilers and validators run under snakejudge's own limits"),
        "compilation_time compilation_memory validation_time validation_memory validation_output",
    ),
]);

/// The keys under `time_multipliers` in `problem.yaml`.
pub const MULTIPLIER_KEYS: Table = Table(&[(Supported, "ac_to_time_limit time_limit_to_tle")]);

/// The keys of the files that configure a test group or a single case.
pub const CASE_KEYS: Table = Table(&[
    (
        Supported,
        "input_validator_args input_validator_flags output_validator_args output_validator_flags",
    ),
    (Irrelevant, "hint description full_feedback input_visualizer_args output_visualizer_args"),
    (
        Points,
        "on_reject grading grader_flags accept_score reject_score range scoring max_score \
         score_aggregation require_pass",
    ),
    (Refused("passing arguments to a submission"), "args"),
    (STATIC_VALIDATION, "static_validation_score static_validator_args"),
]);

/// The keys under each pattern in `submissions.yaml`. [`CASE_RULES`] covers the others.
pub const SUBMISSION_KEYS: Table = Table(&[
    (Supported, "permitted required use_for_time_limit language entrypoint"),
    (Irrelevant, "authors model_solution"),
    (Points, "score"),
    (Noted("the messages of the output validator are not checked"), "message"),
]);

/// The treatment of a key in `submissions.yaml` that is a pattern for cases, such as `secret/*`.
pub const CASE_RULES: Treatment = Noted("rules for only some of the cases are not checked");

/// The keys of `domjudge-problem.ini`.
pub const DOMJUDGE_KEYS: Table = Table(&[
    (Supported, "timelimit special_compare special_run"),
    (Irrelevant, "name probid short-name externalid color points allow_submit allow_judge"),
]);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_name_in_a_row_for_its_treatment() {
        let manual = include_str!("../../../docs/packages.md");
        let tables = [
            ROOT_ENTRIES,
            DATA_ENTRIES,
            PROBLEM_KEYS,
            LIMIT_KEYS,
            MULTIPLIER_KEYS,
            CASE_KEYS,
            SUBMISSION_KEYS,
            DOMJUDGE_KEYS,
        ];
        for (treatment, names) in tables.iter().flat_map(|table| table.0) {
            let label = match treatment {
                Supported => "| Supported |",
                Irrelevant => "| Irrelevant |",
                Points | Noted(_) | Unknown => "| Note |",
                Refused(_) => "| Refused |",
            };
            let rows: String = manual.lines().filter(|line| line.contains(label)).collect();
            for name in names.split(' ') {
                let is_listed =
                    rows.contains(&format!("`{name}`")) || rows.contains(&format!("`{name}/`"));
                assert!(is_listed, "`{name}` is in no row with {label}");
            }
        }
    }
}
