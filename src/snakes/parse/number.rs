//! Recognises whole numbers that are spelled in unusual ways, as spreadsheets and East Asian input
//! methods write them.

/// The distance in Unicode from an ASCII character to its full-width form.
pub const FULL_WIDTH_OFFSET: u32 = 0xfee0;

const UNICODE_MINUS: char = '\u{2212}';

/// Returns the plain spelling of a whole number, or `None` if `text` is not a whole number.
///
/// For example, `07`, `+7`, `7.0`, `7.0E+00` and a full-width `７` all become `7`. The digits are
/// handled as text, so a number of any length keeps its exact value.
pub fn normalize_number(text: &str) -> Option<String> {
    let text: String = text.chars().map(to_ascii).collect();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    if !is_digits(integer) || !is_digits(fraction) {
        return None;
    }
    let exponent: i8 = exponent.parse().ok()?;

    // Apply the exponent by moving the decimal point, with enough zeros for it to move into.
    let padding = "0".repeat(exponent.max(0) as usize);
    let digits = [integer, fraction, &padding].concat();
    let (integer, fraction) = digits.split_at(integer.len().saturating_add_signed(exponent.into()));
    if fraction.bytes().any(|digit| digit != b'0') {
        return None;
    }

    Some(match integer.trim_start_matches('0') {
        "" => "0".to_owned(),
        digits if text.starts_with('-') => format!("-{digits}"),
        digits => digits.to_owned(),
    })
}

/// Returns true if `text` is one or more ASCII digits.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Replaces a full-width character or the Unicode minus sign with its ASCII equivalent.
fn to_ascii(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - FULL_WIDTH_OFFSET) as u8),
        UNICODE_MINUS => '-',
        _ => character,
    }
}
