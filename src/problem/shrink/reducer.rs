//! Orders and repeats the passes.
//!
//! All passes run with two parts, then with four, and so on, so that a large input loses its large
//! chunks first. After a success a pass goes on from the same place instead of starting again. The
//! costly passes run only when the others are exhausted, and the work ends when no pass helps.

use anyhow::Result;

use super::pass::{Analysis, Pass};
use super::{counted, numbers, uncounted};

/// The passes that run with each number of parts. Those that remove the most come first.
const CHUNK_PASSES: [Pass; 11] = [
    uncounted::tidy_spaces,
    counted::remove_tests,
    counted::remove_items,
    uncounted::remove_brackets,
    uncounted::remove_lines,
    numbers::compress,
    counted::remove_referenced_items,
    uncounted::remove_words,
    uncounted::remove_letters,
    numbers::lower_one,
    numbers::flatten,
];

/// The passes that run when the chunks have become single items.
const FINAL_PASSES: [Pass; 5] = [
    numbers::lower_equal,
    numbers::simplify_decimals,
    uncounted::remove_any_lines,
    uncounted::remove_letter_pairs,
    numbers::lower_pairs,
];

const FEWEST_PARTS: usize = 2;

/// A list of candidates, each of which is made only when it is needed.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub count: usize,
    /// Returns the candidate at an index, or `None` if it is no simpler than the best input.
    pub make: &'a (dyn Fn(usize) -> Option<Vec<u8>> + Sync),
}

/// The result of searching a list of candidates.
pub enum SearchResult {
    /// This is the first candidate that is valid and still fails.
    Found {
        index: usize,
        text: Vec<u8>,
    },
    NotFound,
    /// Shrinking must end.
    Stopped,
}

/// Returns true if `a` is shorter than `b`, or as long and earlier in byte order. Only a simpler
/// candidate can be kept, so shrinking always ends.
pub fn is_simpler(a: &[u8], b: &[u8]) -> bool {
    (a.len(), a) < (b.len(), b)
}

/// Offers ever simpler candidates to `search`, until it finds none or stops. The candidates depend
/// only on `input` and on the earlier results.
pub fn reduce(
    input: &[u8],
    search: &mut dyn FnMut(Candidates) -> Result<SearchResult>,
) -> Result<()> {
    let mut reducer = Reducer { best: input.to_vec(), search, is_stopped: false };
    while !reducer.is_stopped {
        let before = reducer.best.clone();
        reducer.run_round()?;
        if reducer.best == before {
            break;
        }
    }
    Ok(())
}

struct Reducer<'a> {
    best: Vec<u8>,
    search: &'a mut dyn FnMut(Candidates) -> Result<SearchResult>,
    is_stopped: bool,
}

impl Reducer<'_> {
    /// Runs the passes with ever more parts. It ends early once a quarter of the input is gone,
    /// because large chunks are then worth another try.
    fn run_round(&mut self) -> Result<()> {
        let goal = self.best.len() * 3 / 4;
        let mut parts = FEWEST_PARTS;
        while parts < 2 * self.best.len() {
            for pass in CHUNK_PASSES {
                self.run_pass(pass, parts)?;
                if self.is_stopped || self.best.len() < goal {
                    return Ok(());
                }
            }
            parts *= 2;
        }
        FINAL_PASSES.into_iter().try_for_each(|pass| self.run_pass(pass, parts))
    }

    fn run_pass(&mut self, pass: Pass, parts: usize) -> Result<()> {
        let mut start = 0;
        while !self.is_stopped {
            let result = {
                let best = &self.best;
                let input = Analysis::new(best, parts);
                let edits = pass(&input);
                let edits = edits.get(start..).unwrap_or_default();
                let make =
                    |index| Some(input.apply(&edits[index])).filter(|text| is_simpler(text, best));
                (self.search)(Candidates { count: edits.len(), make: &make })?
            };
            match result {
                SearchResult::Found { index, text } => {
                    start += index;
                    self.best = text;
                }
                SearchResult::NotFound => break,
                SearchResult::Stopped => self.is_stopped = true,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Returns the result of shrinking, and the number of candidates.
    fn shrink(input: &str, fails: impl Fn(&str) -> bool) -> (String, usize) {
        let mut best = input.to_owned();
        let mut tried = 0;
        let mut search = |candidates: Candidates| {
            for index in 0..candidates.count {
                let Some(text) = (candidates.make)(index) else { continue };
                tried += 1;
                if fails(&String::from_utf8_lossy(&text)) {
                    best = String::from_utf8_lossy(&text).into_owned();
                    return Ok(SearchResult::Found { index, text });
                }
            }
            Ok(SearchResult::NotFound)
        };
        reduce(input.as_bytes(), &mut search).unwrap();
        (best, tried)
    }

    #[test]
    fn a_long_list_needs_few_candidates() {
        let values: Vec<String> =
            (0..20_000).map(|index| (index * 7 % 20_011).to_string()).collect();
        let (best, tried) = shrink(&format!("20000\n{}\n", values.join(" ")), |text| {
            let words: Vec<&str> = text.split_whitespace().collect();
            words.first() == Some(&words.len().saturating_sub(1).to_string().as_str())
                && text.lines().count() == 2
                && words[1..].contains(&"7007")
        });
        assert_eq!(best, "1\n7007\n");
        assert!(tried < 500, "{tried}");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 200,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_edit_panics_on_any_text(
            text in r"((([0-4]|-1|1\.5|\(\)|ab|101|2305843009213693952|) ){0,3}[0-4]?\n){0,7}",
        ) {
            prop_assert_eq!(shrink(&text, |_| false).0, text);
        }
    }
}
