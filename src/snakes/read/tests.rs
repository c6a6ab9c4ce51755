//! Properties of the reader.

use proptest::prelude::*;
use proptest::sample::select;

use super::board::read_in_full;
use super::*;
use crate::text::tests::seeded;
use crate::text::{Category, Code, Diagnostic, Parsed, decode};

/// The numbers of a board that has an answer. About half of them keep the rules.
fn numbers() -> impl Strategy<Value = Vec<usize>> {
    prop::collection::btree_map(1..=100_usize, 1..=100_usize, 0..9).prop_map(|jumps| {
        let (up, down): (Vec<_>, Vec<_>) = jumps.into_iter().partition(|(start, end)| start < end);
        [(up.len(), down.len())]
            .into_iter()
            .chain(up)
            .chain(down)
            .flat_map(<[usize; 2]>::from)
            .collect()
    })
}

fn clean(numbers: &[usize]) -> String {
    numbers.chunks(2).map(|pair| format!("{} {}\n", pair[0], pair[1])).collect()
}

fn spell(number: usize, style: usize) -> String {
    let wide = |digit| char::from_u32(u32::from(digit) + 0xfee0).unwrap();
    match style {
        0 => format!("0{number}"),
        1 => format!("+{number}"),
        2 => format!("{number}.0"),
        3 => number.to_string().bytes().map(wide).collect(),
        4 => format!("{:.2E}", number as f64).replace('E', "E+0"),
        _ => number.to_string(),
    }
}

fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match (encoding, encoding_rs::EUC_KR.encode(text)) {
        (0, _) => marked.into_bytes(),
        (1, _) => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        (2, _) => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        (3, (cp949, _, false)) => cp949.into_owned(),
        _ => text.into(),
    }
}

/// A board's numbers, and a file of them in some other form. `gaps` may stand between numbers.
fn saved(
    title: &'static str,
    gaps: &'static [&'static str],
) -> impl Strategy<Value = (Vec<usize>, Vec<u8>)> {
    let styles = prop::collection::vec((0..12_usize, select(gaps)), 18);
    (numbers(), styles, 0..6_usize).prop_map(move |(numbers, styles, encoding)| {
        let body: String = numbers
            .iter()
            .zip(styles)
            .map(|(&number, (style, gap))| spell(number, style) + gap)
            .collect();
        (numbers, encode(&format!("{title}{body}"), encoding))
    })
}

const GAPS: &[&str] =
    &[" ", "\n", "\r\n", "\r", "\t", "  ", " \n\n", ",", "; ", "\u{a0}", "\u{3000}", "\u{200b}"];
const GAPS_AND_COMMENTS: &[&str] =
    &[" ", "\n", "\r\n", "\t", " # 뱀 7\n", "// 3 4\r", "\n  # note \n"];

/// Bytes that come close enough to a board to reach every part of the reader.
fn near_boards() -> impl Strategy<Value = Vec<u8>> {
    let pieces = [
        "0",
        "1",
        "2",
        "7",
        "50",
        "100",
        "-",
        "99999999999999999999",
        " ",
        " ",
        "\n",
        "\n",
        "\r",
        "\t",
        "#",
        "가",
        "\u{200b}",
        "\u{301}",
        ".",
    ];
    let damaged =
        (numbers(), prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 0..3))
            .prop_map(|(numbers, damage)| {
                let mut bytes = clean(&numbers).into_bytes();
                damage.iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = *byte);
                bytes
            });
    prop_oneof![
        any::<Vec<u8>>(),
        prop::collection::vec(select(pieces.to_vec()), 0..200)
            .prop_map(|pieces| pieces.concat().into_bytes()),
        damaged
    ]
}

/// The sorted codes of the findings of form, or of the others.
fn codes<T>(reading: &Parsed<T>, form: bool) -> Vec<&'static str> {
    let codes = reading.diagnostics.iter().map(|diagnostic| diagnostic.code);
    let mut names: Vec<_> =
        codes.filter(|code| (code.kind() == Category::Form) == form).map(Code::name).collect();
    names.sort_unstable();
    names
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_form_reads_as_the_clean_file(
        (numbers, bytes) in prop_oneof![saved("", GAPS), saved("예제 입력 1\n", GAPS_AND_COMMENTS)],
    ) {
        let (plain, other) = (read_board(clean(&numbers).as_bytes()), read_board(&bytes));
        prop_assert_eq!(other.value.as_ref().map(ToString::to_string), Some(clean(&numbers)));
        prop_assert_eq!(codes(&other, false), codes(&plain, false));
        prop_assert_eq!(codes(&other, true).is_empty(), bytes == clean(&numbers).as_bytes());
    }

    #[test]
    fn mending_a_file_without_words_gives_the_clean_file((numbers, bytes) in saved("", GAPS)) {
        let mended = fix_board(&bytes).map_or(bytes, String::into_bytes);
        prop_assert!(codes(&read_board(&mended), true).is_empty());
        prop_assert_eq!(mended, clean(&numbers).into_bytes());
    }

    #[test]
    fn mending_keeps_the_board_and_the_words_and_is_idempotent(
        (_, bytes) in saved("Title\r\n", GAPS_AND_COMMENTS),
    ) {
        let mended = fix_board(&bytes).unwrap();
        let words = |text: &str| text.replace(|c: char| !c.is_alphabetic() || c == 'E', "");
        prop_assert_eq!(read_board(mended.as_bytes()).value, read_board(&bytes).value);
        prop_assert_eq!(words(&mended), words(&decode(&bytes).0));
        prop_assert_eq!(fix_board(mended.as_bytes()), None);
    }

    #[test]
    fn any_bytes_give_a_board_or_a_reason_and_the_short_way_agrees(bytes in near_boards()) {
        let (reading, full) = (read_board(&bytes), read_in_full(&bytes));
        let is_fatal = |diagnostic: &Diagnostic| diagnostic.code.kind() == Category::NoAnswer;
        prop_assert_eq!(reading.value.is_none(), reading.diagnostics.iter().any(is_fatal));
        prop_assert_eq!(reading.value, full.value);
        prop_assert_eq!(reading.diagnostics.len(), full.diagnostics.len());
        if let Some(mended) = fix_answer(&bytes, 1) {
            prop_assert_eq!(read_answer(mended.as_bytes(), 1).value, read_answer(&bytes, 1).value);
        }
    }
}
