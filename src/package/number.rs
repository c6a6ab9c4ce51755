//! Reads the number of a Baekjoon problem from the path of a solution.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

/// The number of Snakes and Ladders.
pub const GAME_NUMBER: u32 = 16928;

/// These numbers are more often years.
const YEARS: RangeInclusive<u32> = 2000..=2099;

/// The sites that number their problems, each with the names that people give its directory.
/// Baekjoon comes last, so that a name which mentions it together with another site gives no number.
const SITES: [(&str, &str); 21] = [
    ("SWEA", "swea swexpert swexpertacademy swacademy"),
    ("Programmers", "programmers pgs prgms 프로그래머스"),
    ("Jungol", "jungol jol 정올"),
    ("Softeer", "softeer 소프티어"),
    ("Codetree", "codetree 코드트리"),
    ("LeetCode", "leetcode 리트코드 릿코드"),
    ("CodeUp", "codeup 코드업"),
    ("Goorm", "goorm goormlevel 구름레벨"),
    ("Algospot", "algospot 알고스팟"),
    ("Codeforces", "codeforces codeforce 코드포스"),
    ("AtCoder", "atcoder 앳코더"),
    ("HackerRank", "hackerrank 해커랭크"),
    ("Codility", "codility 코딜리티"),
    ("KOISTUDY", "koistudy 코이스터디"),
    ("CSES", "cses"),
    ("UVa", "uva"),
    ("POJ", "poj"),
    ("Timus", "timus"),
    ("Luogu", "luogu"),
    ("beecrowd", "beecrowd"),
    (BAEKJOON, "baekjoon baekjun beakjoon backjoon acmicpc boj bj 백준"),
];

const BAEKJOON: &str = "Baekjoon";

const MAX_WORDS_IN_A_NAME: usize = 3;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoNumber {
    #[error("its path has no number of a Baekjoon problem")]
    Missing,
    #[error("its path has two numbers, {0} and {1}")]
    Two(u32, u32),
    #[error("its path says that the problem is from {0}")]
    OtherSite(&'static str),
}

/// `below_root` is the end of the path of `source`, in which the name of a site counts.
pub fn number_of(
    source: &Path,
    directory_name: &OsStr,
    below_root: &Path,
) -> Result<u32, NoNumber> {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let directory_name = directory_name.to_string_lossy();
    let enclosing_names = below_root.iter().rev().skip(1).map(OsStr::to_string_lossy);
    let mut site_names: Vec<_> = [stem.clone()].into_iter().chain(enclosing_names).collect();

    let mut names = vec![&*stem, &*directory_name];
    // The BaekjoonHub extension saves `NUMBER. TITLE/TITLE.py`, and a title may say anything.
    if let Some((number, title)) = directory_name.split_once('.')
        && number.parse::<u32>().is_ok()
        && title.trim() == stem.trim()
    {
        names = vec![number];
        site_names.drain(..site_names.len().min(2));
    }

    let runs =
        names.iter().flat_map(|name| name.split(|character: char| !character.is_ascii_digit()));
    let mut numbers: Vec<u32> =
        runs.filter(|run| matches!(run.len(), 4 | 5)).flat_map(str::parse).collect();
    if numbers.iter().any(|number| !YEARS.contains(number)) {
        numbers.retain(|number| !YEARS.contains(number));
    }
    let &first = numbers.first().ok_or(NoNumber::Missing)?;
    if let Some(site) =
        site_names.iter().find_map(|name| site_in(name)).filter(|&site| site != BAEKJOON)
    {
        return Err(NoNumber::OtherSite(site));
    }
    numbers
        .iter()
        .find(|&&number| number != first)
        .map_or(Ok(first), |&second| Err(NoNumber::Two(first, second)))
}

/// A Latin name must be whole words, so that `sweater` is no site. Korean often has no spaces.
fn site_in(name: &str) -> Option<&'static str> {
    let words = latin_words(name);
    let phrases = (1..=MAX_WORDS_IN_A_NAME).flat_map(|count| words.windows(count));
    let phrases: Vec<String> = phrases.map(<[String]>::concat).collect();
    // macOS stores a Hangul syllable as its separate letters.
    let composed: String = name.nfc().collect();
    let is_mentioned = |spelling: &str| match spelling.is_ascii() {
        true => phrases.iter().any(|phrase| phrase == spelling),
        false => composed.contains(spelling),
    };
    SITES
        .iter()
        .find(|(_, spellings)| spellings.split(' ').any(is_mentioned))
        .map(|&(site, _)| site)
}

/// Splits `MySWEA_study` into `my`, `swea` and `study`.
fn latin_words(name: &str) -> Vec<String> {
    let runs = name.as_bytes().split(|byte| !byte.is_ascii_alphabetic());
    let words = runs.flat_map(|run| {
        run.chunk_by(|left, right| !(left.is_ascii_lowercase() && right.is_ascii_uppercase()))
    });
    words.map(|word| String::from_utf8_lossy(word).to_ascii_lowercase()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_has_one_number_or_a_reason_for_having_none() {
        use NoNumber::{Missing, OtherSite, Two};
        for (path, expected) in [
            ("a/v2_1912.py", Ok(1912)),
            ("a/20240101_1912.py", Ok(1912)),
            ("a/p01000.py", Ok(1000)),
            ("1000/p01000.py", Ok(1000)),
            ("1000/sol_2024.py", Ok(1000)),
            ("2024/boj_1000.py", Ok(1000)),
            ("a/2000.py", Ok(2000)),
            ("1000/a/19120.py", Ok(19120)),
            ("1000. A+B/main.py3", Ok(1000)),
            ("1000.\u{2005}LeetCode 1912/LeetCode 1912.py", Ok(1000)),
            ("week7/main.py", Err(Missing)),
            ("a/123456.py", Err(Missing)),
            ("1000/b_2805.py", Err(Two(2805, 1000))),
            ("2024/2025.py", Err(Two(2025, 2024))),
            ("SWEA/D3/2805. x/x.py", Err(OtherSite("SWEA"))),
            ("SW Expert Academy/2805.py", Err(OtherSite("SWEA"))),
            ("boj/Solution_swea2805.java", Err(OtherSite("SWEA"))),
            ("LeetCode/1000.py", Err(OtherSite("LeetCode"))),
            ("프로그래머스문제/12345.py", Err(OtherSite("Programmers"))),
            ("\u{110c}\u{1165}\u{11bc}\u{110b}\u{1169}\u{11af}/1000.py", Err(OtherSite("Jungol"))),
            ("boj-and-swea/2805.py", Err(OtherSite("SWEA"))),
            ("programmers/백준/1000.py", Ok(1000)),
            ("sweater/1000.py", Ok(1000)),
        ] {
            let path = Path::new(path);
            let directory_name = path.parent().unwrap().file_name().unwrap();
            assert_eq!(number_of(path, directory_name, path), expected, "{}", path.display());
        }
    }
}
