//! Defines [`ListedCase`], the cases of a problem directory that no layout can find.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::paths::normalized_name;

/// One or more cases that a problem names itself.
#[derive(Clone, Debug, PartialEq)]
pub enum ListedCase {
    /// A file that is an input, even if no layout matches its name.
    Input(PathBuf),
    /// An empty input, which gets this name.
    EmptyInput(PathBuf),
    /// The input that a program prints. The case has the name of the program.
    Printed { generator: PathBuf, expected: Option<PathBuf> },
    /// The inputs that a program prints for these seeds, which start at 1 or above. The cases are
    /// named `GENERATOR#SEED`.
    Seeded { generator: PathBuf, seeds: RangeInclusive<u32> },
}

impl ListedCase {
    /// Shares `count` cases among `generators`, as evenly as possible.
    pub fn share_among(generators: &[PathBuf], count: u32) -> Vec<ListedCase> {
        let generator_count = generators.len() as u32;
        let to_cases = |(position, generator): (u32, &PathBuf)| {
            let last_seed = count.saturating_sub(position).div_ceil(generator_count);
            ListedCase::Seeded { generator: generator.clone(), seeds: 1..=last_seed }
        };
        (0..).zip(generators).map(to_cases).collect()
    }

    pub fn with_name(&self, path: &Path) -> Option<ListedCase> {
        let name = normalized_name(path);
        match self {
            ListedCase::Input(own_path)
            | ListedCase::EmptyInput(own_path)
            | ListedCase::Printed { generator: own_path, .. } => {
                (normalized_name(own_path) == name).then(|| self.clone())
            }
            ListedCase::Seeded { generator, .. } => {
                let suffix =
                    name.strip_prefix(&normalized_name(generator)[..])?.strip_prefix(b"#")?;
                let seed = str::from_utf8(suffix).ok()?.parse().ok().filter(|&seed| seed > 0)?;
                Some(ListedCase::Seeded { generator: generator.clone(), seeds: seed..=seed })
            }
        }
    }

    pub fn is_generated(&self) -> bool {
        !matches!(self, ListedCase::Input(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seeded(generator: &str, seeds: RangeInclusive<u32>) -> ListedCase {
        ListedCase::Seeded { generator: generator.into(), seeds }
    }

    #[test]
    fn the_first_generators_get_the_cases_that_do_not_divide_evenly() {
        let shared = ListedCase::share_among(&["a", "b", "c"].map(PathBuf::from), 100);
        assert_eq!(shared, [seeded("a", 1..=34), seeded("b", 1..=33), seeded("c", 1..=33)]);
    }

    #[test]
    fn a_name_selects_one_seed_of_its_own_generator() {
        let cases = seeded("p/gen.py", 1..=100);
        assert_eq!(cases.with_name(Path::new("./p/gen.py#7")), Some(seeded("p/gen.py", 7..=7)));
        for other in ["p/gen.py", "p/gen.py#0", "p/gen.py#x", "q/gen.py#7"] {
            assert_eq!(cases.with_name(Path::new(other)), None, "{other}");
        }
    }
}
