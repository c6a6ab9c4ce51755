//! The arguments that a package gives its validators.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use super::{entries, yaml};
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::{Tolerance, escape};

/// Those that every case has.
pub struct Arguments {
    pub output: Vec<String>,
    /// A list, or a list for each validator's name. `None` if the cases differ in them.
    pub input: Option<Value>,
}

/// A string of words, or a list.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => text.split_whitespace().map(Into::into).collect(),
        Value::Array(items) => {
            items.iter().map(|it| it.as_str().map_or_else(|| it.to_string(), Into::into)).collect()
        }
        Value::Object(switches) => {
            switches.iter().filter(|(_, on)| *on != false).map(|(name, _)| name.clone()).collect()
        }
        other => vec![other.to_string()],
    }
}

/// The settings for output validators and for input validators.
type Pair = [Value; 2];

pub fn of_cases(package: &Path, data: &[PathBuf]) -> Result<Arguments> {
    let (top, mut cases) = (of_group(&package.join("data"), Pair::default())?, Vec::new());
    data.iter().try_for_each(|directory| gather(directory, top.clone(), 0, &mut cases))?;
    let [output, input] = cases.first().map_or(top, |(_, first)| first.clone());
    if let Some((path, _)) = cases.iter().find(|(_, [own, _])| words(own) != words(&output)) {
        bail!(
            "{} has other output validator arguments than earlier cases, which is not supported",
            escape::path(path)
        );
    }
    Ok(Arguments {
        output: words(&output),
        input: cases.iter().all(|(_, [_, own])| *own == input).then_some(input),
    })
}

fn gather(
    directory: &Path,
    above: Pair,
    depth: usize,
    cases: &mut Vec<(PathBuf, Pair)>,
) -> Result<()> {
    ensure!(depth < 10, "{} lies too deep", escape::path(directory));
    let group = of_group(directory, above)?;
    for path in entries(directory) {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("in") => {
                cases.push((path.clone(), of_file(&path.with_extension("yaml"), group.clone())?))
            }
            extension if extension != Some("files") && path.is_dir() => {
                gather(&path, group.clone(), depth + 1, cases)?
            }
            _ => {}
        }
    }
    Ok(())
}

fn of_group(directory: &Path, above: Pair) -> Result<Pair> {
    ["testdata.yaml", "test_group.yaml"]
        .iter()
        .try_fold(above, |pair, name| of_file(&directory.join(name), pair))
}

fn of_file(path: &Path, mut pair: Pair) -> Result<Pair> {
    let file = yaml(path)?.unwrap_or_default();
    ensure!(
        words(&file["args"]).is_empty(),
        "{} gives submissions `args`, which is not supported",
        escape::path(path)
    );
    for (value, side) in pair.iter_mut().zip(["output", "input"]) {
        let own =
            ["args", "flags"].into_iter().find_map(|it| file.get(format!("{side}_validator_{it}")));
        *value = own.unwrap_or(value).clone();
    }
    Ok(pair)
}

/// What the default output validator does with these flags.
pub fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut how = Comparison { ignore_case: true, ..Comparison::default() };
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let mut bound = || {
            let bound = flags.next().and_then(|it| it.parse().ok());
            bound
                .filter(|it: &f64| it.is_finite() && *it >= 0.0)
                .with_context(|| format!("{flag} needs a number"))
        };
        match flag.as_str() {
            "case_sensitive" => how.ignore_case = false,
            "space_change_sensitive" => how.mode = ComparisonMode::Exact,
            "float_tolerance" => how.tolerance = Some(Tolerance::new(bound()?)),
            "float_absolute_tolerance" => how.tolerance.get_or_insert_default().absolute = bound()?,
            "float_relative_tolerance" => how.tolerance.get_or_insert_default().relative = bound()?,
            _ => bail!("the default output validator has no flag `{}`", escape::truncate(flag, 40)),
        }
    }
    Ok(how)
}
