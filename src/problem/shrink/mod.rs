//! Shrinks an input whose format is unknown.
//!
//! The input is read as a table of words. A *pass* is a pure function that proposes edits to that
//! table, and the text after one edit is a *candidate*. Passes only guess at the format. The caller
//! tests each candidate with the problem's validator, so a wrong guess costs time and nothing else.
//!
//! All passes divide their lists into two parts, then into four, and so on, so that a large input
//! loses its large chunks first. The work ends when no pass helps.

mod analysis;
mod counted;
mod numbers;
mod table;
mod uncounted;

use std::ops::ControlFlow;

use anyhow::Result;

use analysis::{Analysis, Pass};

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

/// The costly passes, which run when the chunks have become single items.
const FINAL_PASSES: [Pass; 5] = [
    numbers::lower_equal,
    numbers::simplify_decimals,
    uncounted::remove_any_lines,
    uncounted::remove_letter_pairs,
    numbers::lower_pairs,
];

/// A list of candidates, each of which is made only when it is needed.
#[derive(Clone, Copy)]
pub struct Candidates<'a> {
    pub count: usize,
    /// Returns the candidate at an index, or `None` if it is no simpler than the best input.
    pub make: &'a (dyn Fn(usize) -> Option<Vec<u8>> + Sync),
}

type Search<'a> = dyn FnMut(Candidates) -> Result<SearchResult> + 'a;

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
pub fn reduce(input: &[u8], search: &mut Search) -> Result<()> {
    let mut best = input.to_vec();
    'rounds: loop {
        let before = best.clone();
        let mut parts = 2;
        while parts < 2 * best.len() {
            for pass in CHUNK_PASSES {
                if run_pass(pass, parts, &mut best, search)?.is_break() {
                    return Ok(());
                }
                // Once a quarter of the input is gone, large chunks are worth another try.
                if best.len() < before.len() * 3 / 4 {
                    continue 'rounds;
                }
            }
            parts *= 2;
        }
        for pass in FINAL_PASSES {
            if run_pass(pass, parts, &mut best, search)?.is_break() {
                return Ok(());
            }
        }
        if best == before {
            return Ok(());
        }
    }
}

/// After a success, a pass goes on from the same place instead of starting again.
fn run_pass(
    pass: Pass,
    parts: usize,
    best: &mut Vec<u8>,
    search: &mut Search,
) -> Result<ControlFlow<()>> {
    let mut start = 0;
    loop {
        let result = {
            let input = Analysis::new(best, parts);
            let edits = input.edits_of(pass);
            let edits = edits.get(start..).unwrap_or_default();
            let make =
                |index| Some(input.apply(&edits[index])).filter(|text| is_simpler(text, best));
            search(Candidates { count: edits.len(), make: &make })?
        };
        match result {
            SearchResult::Found { index, text } => (start, *best) = (start + index, text),
            SearchResult::NotFound => return Ok(ControlFlow::Continue(())),
            SearchResult::Stopped => return Ok(ControlFlow::Break(())),
        }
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
