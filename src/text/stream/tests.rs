//! Tests each function for streams against plain code that holds the whole text in memory.

use std::fmt::Debug;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::text::compare::{Comparison, ComparisonMode};
use crate::text::decode;
use crate::text::mismatch::{Outputs, separates_tokens};
use crate::text::tests::fixed_seed_config;
use crate::text::tolerance::{MAX_NUMBER_BYTES, Tolerance};

/// Blocks of one byte divide a text at every point, and the largest holds all of a short text.
const BLOCK_SIZES: [usize; 5] = [1, 2, 3, 17, 4096];

/// A reader that returns only a few bytes at a time.
pub struct ShortReads<'a> {
    cursor: Cursor<&'a [u8]>,
    max_read: usize,
    pub bytes_read: usize,
}

impl ShortReads<'_> {
    pub fn new(bytes: &[u8], max_read: usize) -> ShortReads<'_> {
        ShortReads { cursor: Cursor::new(bytes), max_read, bytes_read: 0 }
    }
}

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.max_read);
        self.cursor.read(&mut buffer[..length]).inspect(|count| self.bytes_read += count)
    }
}

impl Seek for ShortReads<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(position)
    }
}

fn stream(bytes: &[u8], block_size: usize) -> Stream<'_> {
    Stream { block_bytes: block_size, ..Stream::new(ShortReads::new(bytes, 11)).unwrap() }
}

/// Asserts that every field of two results is equal.
#[track_caller]
pub fn assert_same<T: Debug>(from_streams: T, from_slices: T) {
    assert_eq!(format!("{from_streams:?}"), format!("{from_slices:?}"));
}

fn all_comparisons() -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for mode in [
        ComparisonMode::Tokens,
        ComparisonMode::Lines,
        ComparisonMode::Baekjoon,
        ComparisonMode::Exact,
    ] {
        for tolerance in [None, Some(Tolerance::new(1e-3))] {
            for ignore_case in [false, true] {
                comparisons.push(Comparison { mode, tolerance, ignore_case });
            }
        }
    }
    comparisons
}

/// Rewrites an output in each way that the mode allows. Two outputs match if one way makes them equal.
fn canonical_forms(mode: ComparisonMode, output: &[u8]) -> Vec<Vec<u8>> {
    let trimmed = output.trim_ascii_end();
    let with_lf = trimmed.replace("\r\n", "\n");
    let tokens = output.split(|&byte| separates_tokens(byte)).filter(|token| !token.is_empty());
    match mode {
        ComparisonMode::Tokens => vec![bstr::join(" ", tokens)],
        ComparisonMode::Lines => {
            vec![bstr::join("\n", trimmed.lines().map(<[u8]>::trim_ascii_end))]
        }
        ComparisonMode::Baekjoon => vec![with_lf.replace("\n", " "), with_lf.replace(" \n", "\n")],
        ComparisonMode::Exact => vec![output.to_vec()],
    }
}

fn match_in_plain_code(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    fn tokens_and_gaps(text: &[u8]) -> Vec<&[u8]> {
        text.chunk_by(|&left, &right| separates_tokens(left) == separates_tokens(right)).collect()
    }
    let [expected, actual] = [expected, actual].map(|text| canonical_forms(comparison.mode, text));
    expected.iter().zip(&actual).any(|(expected, actual)| {
        let (left, right) = (tokens_and_gaps(expected), tokens_and_gaps(actual));
        left.len() == right.len()
            && left.iter().zip(right).all(|(left, right)| comparison.tokens_match(left, right))
    })
}

/// Asserts that the verdict is that of the plain code, and that no block size changes the report.
fn assert_comparison_agrees(
    comparison: &Comparison,
    expected: &[u8],
    actual: &[u8],
    blocks: &[usize],
) {
    let report = |&block: &usize| {
        let mut outputs =
            Outputs { expected: stream(expected, block), actual: stream(actual, block) };
        let difference = outputs.compare(comparison).unwrap();
        assert_eq!(
            difference.is_none(),
            match_in_plain_code(comparison, expected, actual),
            "{comparison:?}, blocks of {block}: {:?} and {:?}",
            expected.as_bstr(),
            actual.as_bstr(),
        );
        format!("{:?}", (difference, outputs.tolerance_hint(comparison).unwrap()))
    };
    let reports: Vec<String> = blocks.iter().map(report).collect();
    assert!(reports.iter().all(|report| *report == reports[0]), "{reports:#?}");
}

/// Groups of fragments that some comparison accepts for each other, or that are easily confused.
const SIMILAR_FRAGMENTS: [&[&[u8]]; 8] = [
    &[b" ", b"  ", b"\t", b"\x0b", b"\x0c", b"\n", b""],
    &[b"\n", b" \n", b"\r\n", b"\n\n", b"\n "],
    &[b"\n", b" \t\n"],
    &[b" 1 ", b" 1.0 ", b" 1.00001 ", b" 1.005 ", b" 1E0 ", b" 1e0 ", b" 2 "],
    &[b"1", b"1.0", b"1.0000001"],
    &[b"yes", b"YES", b"Yes"],
    &[b"", b"Enter a number: ", b"sum = ", b" enter ", b"yes: "],
    &[b"\xea\xb0\x80", b"\xea\xb0\x81", b"\xf0\x9f\x90\x8d", b"\xea\xb0", b"\xff", b"\x80", b"\0"],
];

/// Generates two outputs that are made of similar fragments. A fragment may be repeated so often
/// that its line or token has to be shortened.
fn similar_outputs() -> impl Strategy<Value = [Vec<u8>; 2]> {
    let fragments = select(&SIMILAR_FRAGMENTS).prop_flat_map(|group| {
        let repeats = prop_oneof![30 => Just(1), 2 => 2..40_usize, 1 => 90..450_usize];
        (select(group), select(group), prop::bool::weighted(0.3), repeats)
    });
    (vec(fragments, 0..16), 0..8_usize).prop_map(|(fragments, ending)| {
        let mut outputs = [Vec::new(), Vec::new()];
        for (left, right, differs, repeats) in fragments {
            outputs[0].extend(left.repeat(repeats));
            outputs[1].extend(if differs { right } else { left }.repeat(repeats));
        }
        if let Some(output) = outputs.get_mut(ending) {
            output.truncate(output.len() / 2);
        }
        outputs
    })
}

fn normalize_in_plain_code(bytes: &[u8]) -> Cow<'_, [u8]> {
    let text: Cow<[u8]> = match encoding_rs::Encoding::for_bom(bytes) {
        None => bytes.into(),
        Some((codec, bom_length)) if codec == UTF_8 => bytes[bom_length..].into(),
        Some(_) => match decode(bytes) {
            (text, Encoding::Utf16) if !text.contains('\0') => {
                text.into_owned().into_bytes().into()
            }
            // UTF-32 and binary data can start with the same two bytes as UTF-16.
            _ => return bytes.into(),
        },
    };
    if text.contains_str("\r\n") && (!text.contains(&0) || text.is_utf8()) {
        with_lf_for_crlf(&text).into()
    } else {
        text
    }
}

/// Generates a file with mixed line endings and debris, in any encoding, and sometimes damaged.
pub fn any_file() -> impl Strategy<Value = Vec<u8>> {
    let fragment = prop_oneof![
        30 => select(&["1", " ", "\n", "\r\n", "&", "`"]),
        10 => select(&["\r", "```", "&nbsp;", "\u{a0}", "\u{feff}", "\u{ff11}", "가", "🐍"]),
        1 => Just("\0"),
    ];
    (vec(fragment, 0..16), 0..5, 0..8).prop_map(|(fragments, encoding, damage)| {
        let text = fragments.concat();
        let with_bom = format!("\u{feff}{text}");
        let mut file: Vec<u8> = match encoding {
            0 => with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            2 => with_bom.into_bytes(),
            _ => text.into_bytes(),
        };
        match damage {
            0 => file.truncate(file.len().saturating_sub(1)),
            1 => file.insert(file.len() / 2, 0xd8),
            2 => file.extend(b"\0\xdc"),
            _ => {}
        }
        file
    })
}

proptest! {
    #![proptest_config(fixed_seed_config(2000))]

    #[test]
    fn comparison_agrees_with_plain_code(
        [expected, actual] in similar_outputs(),
        comparison in select(all_comparisons()),
    ) {
        assert_comparison_agrees(&comparison, &expected, &actual, &BLOCK_SIZES);
    }

    #[test]
    fn decoding_and_normalising_agree_with_slices(file in any_file()) {
        let (text, encoding) = decode(&file);
        let normalized = normalize_in_plain_code(&file);
        prop_assert_eq!(&normalize_for_judging(&file), &normalized);
        for block_size in BLOCK_SIZES {
            let mut decoded = String::new();
            let result = decode_stream(&mut stream(&file, block_size), |piece| {
                decoded += piece;
                Ok(())
            });
            prop_assert_eq!(result.unwrap(), encoding);
            prop_assert!(decoded == text || encoding == Encoding::Unknown);

            let written = normalize(&mut stream(&file, block_size), || Ok(Vec::new())).unwrap();
            prop_assert_eq!(written, (*normalized != *file).then(|| normalized.to_vec()));
        }
    }
}

#[test]
fn every_pair_of_tiny_outputs_agrees_with_plain_code() {
    let mut outputs = vec![Vec::new()];
    let mut next = 0;
    while outputs[next].len() < 5 {
        outputs.extend(b"1 \n".map(|byte| [&outputs[next][..], &[byte]].concat()));
        next += 1;
    }
    for comparison in all_comparisons().iter().step_by(4) {
        for expected in &outputs {
            for actual in &outputs {
                assert_comparison_agrees(comparison, expected, actual, &[2]);
            }
        }
    }
}

#[test]
fn units_longer_than_the_examined_part_agree_with_plain_code() {
    let number = |length: usize| format!("1.{}", "0".repeat(length - 2)).into_bytes();
    let [longest_number, too_long] = [MAX_NUMBER_BYTES, MAX_NUMBER_BYTES + 1].map(number);
    let hangul = "가".repeat(30_000).into_bytes();
    let pairs: [[&[u8]; 2]; 6] = [
        [b"1", &longest_number],
        [b"1", &too_long],
        [b"2", &longest_number],
        [&[&too_long, &b"1"[..]].concat(), &[&too_long, &b"2"[..]].concat()],
        [&[&hangul, "가".as_bytes()].concat(), &[&hangul, "각".as_bytes()].concat()],
        [&[b"\xfe", &hangul[..], b"a"].concat(), &[b"\xff", &hangul[..], "é".as_bytes()].concat()],
    ];
    for [expected, actual] in pairs {
        for comparison in all_comparisons().iter().step_by(2) {
            assert_comparison_agrees(comparison, expected, actual, &[4096, 1 << 20]);
        }
    }
    assert!(Tolerance::new(0.0).allows(b"1", &longest_number));
    assert!(!Tolerance::new(0.0).allows(b"1", &too_long));
}

#[test]
fn file_that_needs_no_change_is_read_once_and_gets_no_writer() {
    let file = b"1\r2\n\xff".repeat(50_000);
    let mut reader = ShortReads::new(&file, 5000);
    let no_writer = || Err::<Vec<u8>, _>(io::Error::other("no writer is needed"));
    assert_eq!(normalize_stream_for_judging(&mut reader, no_writer).unwrap(), None);
    assert_eq!(reader.bytes_read, file.len());
}

#[test]
fn output_that_cannot_be_read_is_an_error_and_not_a_verdict() {
    let unreadable = ShortReads::new(b"1\n", 0);
    let outputs = Outputs::new(Cursor::new(b""), unreadable);
    assert!(outputs.and_then(|mut outputs| outputs.compare(&Comparison::default())).is_err());
}
