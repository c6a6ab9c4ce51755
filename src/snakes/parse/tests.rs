//! Property tests for parsing and fixing files.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::answer::parse_expected_output;
use super::fix::{fix_expected_output, fix_input};
use super::input::parse_tokens;
use super::tokenize::{FULL_WIDTH_OFFSET, TokenizedFile};
use crate::snakes::BoardFile;
use crate::text::tests::fixed_seed_config;
use crate::text::{Category, Diagnostic, Parsed, decode};

const MAX_JUMPS: usize = 8;

/// Text that may separate two numbers.
const SEPARATORS: &[&str] =
    &[" ", "\n", "\r\n", "\r", "\t", "  ", " \n\n", ",", "; ", "\u{a0}", "\u{3000}", "\u{200b}"];
const SEPARATORS_AND_COMMENTS: &[&str] =
    &[" ", "\n", "\r\n", "\t", " # 뱀 7\n", "// 3 4\r", "\n  # note \n"];

/// Generates the numbers of a playable board, header first. About half of them obey the rules.
fn board_numbers() -> impl Strategy<Value = Vec<usize>> {
    btree_map(1..=100_usize, 1..=100_usize, 0..=MAX_JUMPS).prop_map(|jumps| {
        let (ladders, snakes): (Vec<_>, Vec<_>) =
            jumps.into_iter().partition(|(start, end)| start < end);
        let mut numbers = vec![ladders.len(), snakes.len()];
        for (start, end) in ladders.into_iter().chain(snakes) {
            numbers.extend([start, end]);
        }
        numbers
    })
}

fn clean_text(numbers: &[usize]) -> String {
    numbers.chunks(2).map(|pair| format!("{} {}\n", pair[0], pair[1])).collect()
}

/// Writes a number in one of five unusual styles. Any `style` above 4 writes it plainly.
fn spell(number: usize, style: usize) -> String {
    let to_full_width = |digit| char::from_u32(u32::from(digit) + FULL_WIDTH_OFFSET).unwrap();
    match style {
        0 => format!("0{number}"),
        1 => format!("+{number}"),
        2 => format!("{number}.0"),
        3 => number.to_string().bytes().map(to_full_width).collect(),
        4 => format!("{:.2E}", number as f64).replace('E', "E+0"),
        _ => number.to_string(),
    }
}

/// Encodes `text` in one of three unusual ways. Any `encoding` above 2 gives plain UTF-8.
fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let with_bom = format!("\u{feff}{text}");
    match encoding {
        0 => with_bom.into_bytes(),
        1 => with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into(),
    }
}

/// Generates a board's numbers, and a file that holds them with random formatting. The file starts
/// with `title`, and each number is followed by one of `separators`.
fn untidy_file(
    title: &'static str,
    separators: &'static [&'static str],
) -> impl Strategy<Value = (Vec<usize>, Vec<u8>)> {
    let styles = vec((0..12_usize, select(separators)), 2 + 2 * MAX_JUMPS);
    (board_numbers(), styles, 0..6_usize).prop_map(move |(numbers, styles, encoding)| {
        let body: String = numbers
            .iter()
            .zip(styles)
            .map(|(&number, (style, separator))| spell(number, style) + separator)
            .collect();
        (numbers, encode(&format!("{title}{body}"), encoding))
    })
}

/// Generates bytes that are often close enough to a board to reach every part of the parser.
fn almost_boards() -> impl Strategy<Value = Vec<u8>> {
    let numbers = ["0", "1", "2", "7", "50", "100", "-", "99999999999999999999"];
    let separators = [" ", " ", "\n", "\n", "\r", "\t"];
    let others = ["#", "가", "\u{200b}", "\u{301}", "."];
    let fragments = [&numbers[..], &separators, &others].concat();
    let joined_fragments =
        vec(select(fragments), 0..200).prop_map(|fragments| fragments.concat().into_bytes());

    let changes = vec((any::<Index>(), any::<u8>()), 0..3);
    let corrupted_board = (board_numbers(), changes).prop_map(|(numbers, changes)| {
        let mut bytes = clean_text(&numbers).into_bytes();
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        bytes
    });

    prop_oneof![any::<Vec<u8>>(), joined_fragments, corrupted_board]
}

/// Returns the sorted codes of the diagnostics whose category is accepted by `filter`.
fn codes<T>(parsed: &Parsed<T>, filter: fn(Category) -> bool) -> Vec<&'static str> {
    let mut names: Vec<_> = parsed
        .diagnostics
        .iter()
        .filter(|diagnostic| filter(diagnostic.code.category()))
        .map(|diagnostic| diagnostic.code.name())
        .collect();
    names.sort_unstable();
    names
}

fn formatting_codes<T>(parsed: &Parsed<T>) -> Vec<&'static str> {
    codes(parsed, |category| category == Category::Formatting)
}

fn other_codes<T>(parsed: &Parsed<T>) -> Vec<&'static str> {
    codes(parsed, |category| category != Category::Formatting)
}

proptest! {
    #![proptest_config(fixed_seed_config(1500))]

    #[test]
    fn formatting_does_not_change_the_parsed_board(
        (numbers, bytes) in prop_oneof![
            untidy_file("", SEPARATORS),
            untidy_file("예제 입력 1\n", SEPARATORS_AND_COMMENTS),
        ],
    ) {
        let text = clean_text(&numbers);
        let clean = BoardFile::parse(text.as_bytes());
        let untidy = BoardFile::parse(&bytes);

        prop_assert_eq!(other_codes(&untidy), other_codes(&clean));
        prop_assert_eq!(formatting_codes(&untidy).is_empty(), bytes == text.as_bytes());
        prop_assert_eq!(untidy.value.as_ref().map(BoardFile::to_clean_text), Some(text.into_bytes()));
    }

    #[test]
    fn fixing_a_file_without_comments_gives_the_clean_file(
        (numbers, bytes) in untidy_file("", SEPARATORS),
    ) {
        let fixed = fix_input(&bytes).unwrap_or(bytes);

        prop_assert!(formatting_codes(&BoardFile::parse(&fixed)).is_empty());
        prop_assert_eq!(fixed, clean_text(&numbers).into_bytes());
    }

    #[test]
    fn fixing_keeps_the_board_and_the_comments_and_is_idempotent(
        (_, bytes) in untidy_file("Title\r\n", SEPARATORS_AND_COMMENTS),
    ) {
        let fixed = fix_input(&bytes).unwrap();
        // An `E` is part of a number in scientific notation, not of a comment.
        let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic() || c == 'E', "");

        prop_assert_eq!(BoardFile::parse(&fixed).value, BoardFile::parse(&bytes).value);
        prop_assert_eq!(letters(&decode(&fixed).0), letters(&decode(&bytes).0));
        prop_assert_eq!(fix_input(&fixed), None);
    }

    #[test]
    fn any_bytes_give_a_board_or_a_reason_and_the_fast_path_agrees(bytes in almost_boards()) {
        let parsed = BoardFile::parse(&bytes);
        let parsed_slowly = parse_tokens(&TokenizedFile::new(&decode(&bytes)));
        let is_fatal = |diagnostic: &Diagnostic| diagnostic.code.category() == Category::Unusable;

        prop_assert_eq!(parsed.value.is_none(), parsed.diagnostics.iter().any(is_fatal));
        prop_assert_eq!(parsed.value, parsed_slowly.value);
        prop_assert_eq!(parsed.diagnostics.len(), parsed_slowly.diagnostics.len());
        if let Some(fixed) = fix_expected_output(&bytes, 1) {
            let value = |file: &[u8]| parse_expected_output(file.to_vec().into(), 1).value;
            prop_assert_eq!(value(&fixed), value(&bytes));
        }
    }
}
