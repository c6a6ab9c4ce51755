//! Kattis problem packages, in the legacy format and the current one.

mod arguments;
mod expected_verdicts;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::suite::{
    NaturalOrder, SizeLimit, is_compiled_program, is_hidden, open_regular, read_limited,
};
use crate::text::compare::Comparison;
use crate::text::{decode, escape};
pub use expected_verdicts::{ExpectedVerdicts, KattisVerdict};

/// What is in the name of a file that a submission may read, and that is no case.
pub const FILES: &str = ".files/";

/// The limit on memory where a package states none.
const USUAL_MEGABYTES: u64 = 2048;

pub struct Package {
    pub is_legacy: bool,
    /// The folders of its cases.
    pub data: Vec<PathBuf>,
    pub megabytes: u64,
    /// The time limit and the file that states it.
    pub time_limit: Option<(Duration, &'static str)>,
    /// For deriving one: the factor on the slowest accepted run, and the step to round up to.
    pub timing: (f64, f64),
    pub input_validators: Vec<(PathBuf, Vec<String>)>,
    pub output: Output,
    pub submissions: Vec<(PathBuf, ExpectedVerdicts)>,
    /// What it has that is passed over, safe to print.
    pub notes: Vec<String>,
}

pub enum Output {
    Compared(Comparison),
    /// Programs, and their arguments.
    Validated(Vec<PathBuf>, Vec<String>),
}

impl Package {
    pub fn open(directory: &Path) -> Result<Package> {
        Package::read(directory.strip_prefix(".").unwrap_or(directory))
            .with_context(|| format!("cannot judge the package {}", escape::path(directory)))
    }

    fn read(directory: &Path) -> Result<Package> {
        let about = yaml(&directory.join("problem.yaml"))?.context("it has no problem.yaml")?;
        let version = about["problem_format_version"].as_str().unwrap_or("legacy");
        let is_legacy = version.starts_with("legacy");
        let is_known =
            is_legacy || ["2023-07", "2025-09", "draft"].iter().any(|it| version.starts_with(it));
        ensure!(is_known, "its format {} is not known", escape::truncate(version, 40));
        refuse_what_is_lacking(directory, &about)?;

        let data: Vec<_> = ["sample", "secret"]
            .iter()
            .map(|it| directory.join("data").join(it))
            .filter(|it| it.exists())
            .collect();
        ensure!(!data.is_empty(), "it has neither data/sample nor data/secret");
        let (mut notes, given) = (Vec::new(), arguments::of_cases(directory, &data)?);
        let flags = [arguments::words(&about["validator_flags"]), given.output].concat();
        let is_custom = about["validation"].as_str().is_some_and(|it| it.starts_with("custom"));
        let mut validators = entries(&directory.join("output_validators"));
        validators.extend(Some(directory.join("output_validator")).filter(|it| it.exists()));
        ensure!(
            !is_custom || !validators.is_empty(),
            "its validation is custom, but it has no output validator"
        );
        let output = match is_custom || (!is_legacy && !validators.is_empty()) {
            true => Output::Validated(validators, flags),
            false => Output::Compared(arguments::comparison(&flags)?),
        };

        let validators =
            ["input_validators", "input_format_validators"].map(|it| entries(&directory.join(it)));
        let with_arguments = |path: PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let all = given.input.as_ref()?;
            Some((path, arguments::words(if all.is_object() { &all[name] } else { all })))
        };
        let input_validators = validators.concat().into_iter().filter_map(with_arguments).collect();
        notes.extend(given.input.is_none().then(|| {
            "its input validators are not run: their arguments differ between cases".into()
        }));

        let limits = &about["limits"];
        let number = |value: &Value, name: &str| match value.as_f64() {
            None if value.is_null() => Ok(None),
            Some(number) if (0.001..=1e7).contains(&number) => Ok(Some(number)),
            _ => Err(anyhow!("its {name} is no number from 0.001 to 10000000")),
        };
        let mut time_limit =
            number(&limits["time_limit"], "time_limit")?.map(|it| (it, "problem.yaml"));
        if let (None, Some(text)) = (time_limit, text(&directory.join(".timelimit"))?) {
            let stated = text.trim().parse::<f64>().map_or(Value::Bool(false), Value::from);
            time_limit = number(&stated, ".timelimit")?.map(|it| (it, ".timelimit"));
        }
        let factor = if is_legacy {
            &limits["time_multiplier"]
        } else {
            &limits["time_multipliers"]["ac_to_time_limit"]
        };
        Ok(Package {
            megabytes: number(&limits["memory"], "memory")?
                .map_or(USUAL_MEGABYTES, |it| it.ceil() as u64),
            time_limit: time_limit.map(|(seconds, file)| (Duration::from_secs_f64(seconds), file)),
            timing: (
                number(factor, "time multiplier")?.unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
                number(&limits["time_resolution"], "time_resolution")?.unwrap_or(1.0),
            ),
            submissions: submissions(&directory.join("submissions"), is_legacy, &mut notes)?,
            is_legacy,
            data,
            input_validators,
            output,
            notes,
        })
    }
}

fn refuse_what_is_lacking(directory: &Path, about: &Value) -> Result<()> {
    let kinds = [&about["type"], &about["validation"]].map(arguments::words).concat();
    if let Some(kind) =
        kinds.iter().find(|it| !["pass-fail", "default", "custom"].contains(&it.as_str()))
    {
        let kind = if kind == "score" { "scoring" } else { kind };
        bail!(
            "it is of the type {}, and only pass-fail problems are judged",
            escape::truncate(kind, 40)
        );
    }
    if about["constants"].as_object().is_some_and(|all| !all.is_empty()) {
        bail!("it has `constants`, which are not put into its programs");
    }
    match ["include", "static_validator", "graders"]
        .into_iter()
        .find(|it| !entries(&directory.join(it)).is_empty())
    {
        Some(part) => bail!("it has {part}/, which is not supported"),
        None => Ok(()),
    }
}

fn submissions(
    directory: &Path,
    is_legacy: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<(PathBuf, ExpectedVerdicts)>> {
    let rules = yaml(&directory.join("submissions.yaml"))?.unwrap_or_default();
    let keys =
        rules.as_object().into_iter().flatten().flat_map(|(_, rule)| rule.as_object()).flatten();
    let is_finer =
        |key: &&String| ["sample", "secret", "message"].iter().any(|it| key.starts_with(it));
    if let Some(key) = keys.map(|(key, _)| key).find(is_finer) {
        notes.push(format!(
            "rules such as `{}` in submissions.yaml are not checked",
            escape::truncate(key, 40)
        ));
    }
    let mut submissions = Vec::new();
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    for group in entries(directory) {
        for path in entries(&group) {
            match ExpectedVerdicts::of(&name(&group), &name(&path), is_legacy, &rules) {
                _ if is_compiled_program(&path) => {
                    notes.push(format!("{} is not judged: it is no source", escape::path(&path)))
                }
                Some(expected_verdicts) => submissions.push((path, expected_verdicts)),
                None => notes.push(format!(
                    "{} is not judged: its folder promises nothing",
                    escape::path(&path)
                )),
            }
        }
    }
    Ok(submissions)
}

/// What is in a folder and not hidden, in natural order.
fn entries(directory: &Path) -> Vec<PathBuf> {
    let entries = directory.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries
        .filter(|it| !is_hidden(it.file_name().as_encoded_bytes()))
        .map(|it| it.path())
        .collect();
    paths.sort_by(|a, b| {
        NaturalOrder(a.as_os_str().as_encoded_bytes())
            .cmp(&NaturalOrder(b.as_os_str().as_encoded_bytes()))
    });
    paths
}

fn text(path: &Path) -> Result<Option<String>> {
    let read = || read_limited(open_regular(path), SizeLimit { bytes: 1 << 20, help: "" });
    let bytes = path
        .exists()
        .then(read)
        .transpose()
        .map_err(|it| anyhow!("{} {}", escape::path(path), it.message))?;
    Ok(bytes.map(|bytes| decode(&bytes).0.into_owned()))
}

/// A file that holds a map, or nothing.
fn yaml(path: &Path) -> Result<Option<Value>> {
    let parse = |text: String| match serde_saphyr::from_str::<Option<Value>>(&text) {
        Ok(value @ (None | Some(Value::Object(_)))) => Ok(value.unwrap_or_default()),
        Ok(_) => bail!("{} holds no keys", escape::path(path)),
        Err(error) => {
            let error = error.to_string();
            bail!(
                "{}: {}",
                escape::path(path),
                escape::truncate(error.lines().next().unwrap_or_default(), 200)
            )
        }
    };
    text(path)?.map(parse).transpose()
}
