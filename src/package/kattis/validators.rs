//! The input validators and the output validator of a Kattis package. The format's output
//! validator is what the rest of snakejudge calls a checker.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use bstr::ByteSlice;
use serde_json::Value;

use super::arguments::{Arguments, has_name};
use super::audit::{Audit, quote};
use super::domjudge;
use super::problem_type::ProblemType;
use super::programs::{files_of, read_source, single_program, validators_in};
use super::version::Version;
use super::yaml::to_words;
use crate::spec::{
    CheckerSpec, Convention, ExternalSpec, HelperSpec, Io, KATTIS_SCORE_FILES, ValidatorSpec,
};
use crate::suite::{FileKind, is_c_header, path_kind};
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::{Tolerance, escape};

/// The directories of input validators. The second is the older name.
const INPUT_VALIDATOR_DIRECTORIES: [&str; 2] = ["input_validators", "input_format_validators"];

/// Parts of the names by which the common validator headers let a program report a score.
const SCORE_FUNCTIONS: [&str; 4] = ["score", "Score", "quitp", "_pc("];

/// The validators of a package, without the arguments that its cases give them.
pub struct Validators {
    pub input: Vec<PathBuf>,
    /// If there are none, the format's default comparison applies.
    output: Vec<PathBuf>,
    /// The arguments that come before those of a case.
    output_flags: Vec<String>,
    output_convention: Convention,
    /// Whether the output validator talks to the solution, and so is an interactor.
    pub is_interactive: bool,
}

impl Validators {
    /// Finds the validators. `domjudge_settings` holds `domjudge-problem.ini`.
    pub fn find(
        root: &Path,
        metadata: &Value,
        domjudge_settings: &Value,
        audit: &mut Audit,
    ) -> Result<Validators> {
        let mut input = Vec::new();
        for directory in INPUT_VALIDATOR_DIRECTORIES {
            input.extend(validators_in(&root.join(directory), &["sh"], audit));
        }
        let mut output = validators_in(&root.join("output_validators"), &["sh", "py"], audit);
        output.extend(single_program(&root.join("output_validator"), audit));

        let problem_type = ProblemType::of(metadata)?;
        let ProblemType { is_interactive, .. } = problem_type;
        // DOMjudge runs an interactive validator as the problem's `special_run` script.
        if let Some(name) = domjudge::special_program(domjudge_settings, "run")
            && !is_interactive
        {
            bail!(
                "its `special_run` is {}, and a script that runs the solution is not supported",
                quote(name)
            );
        }
        // A legacy package must ask for its output validator. In the current format, it is enough
        // that the validator exists.
        if let Some(name) = domjudge::special_program(domjudge_settings, "compare") {
            ensure!(
                !output.is_empty(),
                "its `special_compare` is {}, but it has no output validator; put that program in \
                 output_validators/",
                quote(name)
            );
        } else if is_interactive {
            ensure!(!output.is_empty(), "it is interactive, but it has no output validator");
        } else if problem_type.has_custom_validation {
            ensure!(!output.is_empty(), "its validation is custom, but it has no output validator");
        } else if Version::of(metadata)? == Version::Legacy {
            for path in output.drain(..) {
                audit.warn(format_args!(
                    "{} is not used, because problem.yaml does not say `validation: custom`",
                    audit.name_of(&path)
                ));
            }
        }

        if problem_type.is_scoring
            && let Some(path) = output.iter().find(|path| gives_scores(path))
        {
            bail!(
                "its output validator {} gives partial scores, and scoring is supported only if \
                 each case is right or wrong",
                audit.name_of(path)
            );
        }
        Ok(Validators {
            input,
            output,
            output_flags: to_words(&metadata["validator_flags"]),
            output_convention: if problem_type.is_scoring {
                Convention::KattisScoring
            } else {
                Convention::Kattis
            },
            is_interactive,
        })
    }

    /// Returns the parts of the problem that judge a solution, but no input validator.
    pub fn for_output(&self, arguments: &Arguments) -> Result<ExternalSpec> {
        if !self.is_interactive {
            return Ok(ExternalSpec {
                checker: self.checker(arguments)?,
                ..ExternalSpec::default()
            });
        }
        let Ok([program]) = <[HelperSpec; 1]>::try_from(self.output_programs(arguments)?) else {
            bail!("it is interactive, but it has more than one output validator");
        };
        let io = Io::Interactive { program, convention: self.output_convention };
        Ok(ExternalSpec { io, ..ExternalSpec::default() })
    }

    /// Returns the package's own output validators, or else the format's default comparison.
    pub fn checker(&self, arguments: &Arguments) -> Result<CheckerSpec> {
        if self.output.is_empty() {
            let words = self.output_flags.iter().chain(&arguments.common);
            let words: Vec<_> =
                words.chain(arguments.by_name.values().flatten()).cloned().collect();
            return default_comparison(&words).map(CheckerSpec::Compare).context(
                "problem.yaml, or a YAML file under data, has invalid output validator arguments",
            );
        }
        let programs = self.output_programs(arguments)?;
        Ok(CheckerSpec::Programs { programs, convention: self.output_convention })
    }

    /// Returns the output validators. Arguments for a named one also select it.
    fn output_programs(&self, arguments: &Arguments) -> Result<Vec<HelperSpec>> {
        let mut paths = self.output.clone();
        for name in arguments.by_name.keys() {
            paths.retain(|path| has_name(path, name));
            ensure!(!paths.is_empty(), "it has no output validator named {}", quote(name));
        }
        let to_program = |path: PathBuf| HelperSpec {
            arguments: [self.output_flags.clone(), arguments.for_program(&path)].concat(),
            path,
            substitutes: Vec::new(),
        };
        Ok(paths.into_iter().map(to_program).collect())
    }
}

/// Returns the input validators at `paths`, each with its arguments.
pub fn input_validators(paths: &[PathBuf], arguments: &Arguments) -> Vec<ValidatorSpec> {
    let to_validator = |path: &PathBuf| ValidatorSpec {
        program: HelperSpec {
            path: path.clone(),
            arguments: arguments.for_program(path),
            substitutes: Vec::new(),
        },
        convention: Convention::Kattis,
        is_optional: true,
    };
    paths.iter().map(to_validator).collect()
}

/// Returns true if an output validator's source writes a score. The common headers can all do that,
/// so a header counts only if the program's other files speak of scores.
fn gives_scores(program: &Path) -> bool {
    let mut files = files_of(program);
    if !program.is_dir() {
        let neighbours = program.parent().map(files_of).unwrap_or_default();
        files.extend(neighbours.into_iter().filter(|file| file != program));
    }
    files.retain(|file| path_kind(file) != Some(FileKind::Unrelated));
    let (headers, sources): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|file| is_c_header(file));
    let mention = |files: &[PathBuf], words: &[&str]| {
        let mut texts = files.iter().map(|file| read_source(file));
        texts.any(|text| words.iter().any(|word| text.contains_str(word)))
    };
    mention(&sources, &KATTIS_SCORE_FILES)
        || (mention(&headers, &KATTIS_SCORE_FILES) && mention(&sources, &SCORE_FUNCTIONS))
}

/// Returns the comparison that the format's default output validator makes with these arguments.
fn default_comparison(arguments: &[String]) -> Result<Comparison> {
    let mut comparison =
        Comparison { mode: ComparisonMode::Tokens, tolerance: None, ignore_case: true };
    let mut arguments = arguments.iter();
    while let Some(flag) = arguments.next() {
        let mut next_number = || {
            let number = arguments.next().and_then(|word| word.parse::<f64>().ok());
            number
                .filter(|number| number.is_finite() && *number >= 0.0)
                .with_context(|| format!("{flag} needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => comparison.ignore_case = false,
            "space_change_sensitive" => comparison.mode = ComparisonMode::Exact,
            "float_tolerance" => comparison.tolerance = Some(Tolerance::new(next_number()?)),
            "float_absolute_tolerance" => {
                comparison.tolerance.get_or_insert_default().absolute = next_number()?;
            }
            "float_relative_tolerance" => {
                comparison.tolerance.get_or_insert_default().relative = next_number()?;
            }
            _ => bail!("the default output validator has no flag `{}`", escape::truncate(flag, 40)),
        }
    }
    Ok(comparison)
}
