//! Sorts names in natural order, in which numbers compare by value, so that 2 comes before 10.

use std::cmp::Ordering;
use std::ops::Range;

use crate::workers::Workers;

/// The number of bits that a digit, or the length of a number, takes in a sort key.
const DIGIT_BITS: u32 = 4;

/// The greatest length of a number that [`DIGIT_BITS`] can express.
const MAX_ENCODED_LENGTH: usize = 15;

/// A name that compares in natural order. Names that differ only in leading zeros compare by their
/// bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NaturalOrder<'a>(pub &'a [u8]);

impl Ord for NaturalOrder<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (left, right) = (self.0, other.0);
        if left == right {
            return Ordering::Equal;
        }
        // A common prefix cannot affect the order, unless it ends in the middle of a number.
        let common = &left[..common_prefix_length(left, right)];
        let start = length_without_trailing_digits(common);
        segments(&left[start..]).cmp(segments(&right[start..])).then_with(|| left.cmp(right))
    }
}

impl PartialOrd for NaturalOrder<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Sorts many items in the natural order of their names.
///
/// Each item gets a sort key, so that most comparisons do not have to fetch the names from memory.
pub fn sorted_by_name<'a, T: Send>(
    items: Vec<T>,
    workers: &Workers,
    name_of: impl Fn(&T) -> &'a [u8] + Sync,
) -> Vec<T> {
    // A key is stored as bytes, because the alignment of a `u64` would add padding.
    let mut keyed: Vec<([u8; 8], T)> = items.into_iter().map(|item| ([0; 8], item)).collect();
    let items = &mut keyed[..];
    // A prefix such as `case-` would fill the keys without telling the names apart.
    let mut prefix = items.first().map_or(&[][..], |(_, item)| name_of(item));
    for (_, item) in &*items {
        prefix = &prefix[..common_prefix_length(prefix, name_of(item))];
        if prefix.is_empty() {
            break;
        }
    }
    let start = length_without_trailing_digits(prefix);
    workers.update_each(items, |(key, item)| {
        *key = NaturalOrder(&name_of(item)[start..]).sort_key().to_ne_bytes()
    });
    workers.sort(items, |(left_key, left), (right_key, right)| {
        u64::from_ne_bytes(*left_key)
            .cmp(&u64::from_ne_bytes(*right_key))
            .then_with(|| NaturalOrder(name_of(left)).cmp(&NaturalOrder(name_of(right))))
    });
    // The items stay in the same allocation, whose spare end is given back.
    let mut sorted: Vec<T> = keyed.into_iter().map(|(_, item)| item).collect();
    sorted.shrink_to_fit();
    sorted
}

impl NaturalOrder<'_> {
    /// Encodes the start of the name as a number that sorts in the same order.
    fn sort_key(self) -> u64 {
        let mut key = 0;
        let mut free_bits = u64::BITS;
        // Fills the key from its most significant bit, and drops the bits that do not fit.
        let mut push = |value: u8, bits: u32| {
            let kept_bits = bits.min(free_bits);
            free_bits -= kept_bits;
            key |= (u64::from(value) >> (bits - kept_bits)).unbounded_shl(free_bits);
        };

        for segment in segments(self.0) {
            push(segment.byte, u8::BITS);
            if segment.byte != NUMBER_MARKER {
                continue;
            }
            push(segment.digit_count.min(MAX_ENCODED_LENGTH) as u8, DIGIT_BITS);
            if segment.digit_count >= MAX_ENCODED_LENGTH {
                // The real length is lost, so the digits would give the wrong order.
                break;
            }
            for digit in segment.digits {
                push(digit - b'0', DIGIT_BITS);
            }
        }
        key
    }
}

/// The byte that stands for a whole number when it is compared with other bytes.
const NUMBER_MARKER: u8 = b'0';

/// A number in a name, or one byte that is not a digit.
///
/// The derived order compares the fields from top to bottom, which compares numbers by value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NameSegment<'a> {
    /// The byte itself, or [`NUMBER_MARKER`] for a number.
    byte: u8,
    digit_count: usize,
    digits: &'a [u8],
}

fn segments(mut name: &[u8]) -> impl Iterator<Item = NameSegment<'_>> {
    std::iter::from_fn(move || {
        let &first_byte = name.first()?;
        let number_length = name.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let leading_zeros = name.iter().take_while(|&&byte| byte == b'0').count();
        let digits = &name[leading_zeros..number_length];
        let byte = if number_length == 0 { first_byte } else { NUMBER_MARKER };

        name = &name[number_length.max(1)..];
        Some(NameSegment { byte, digit_count: digits.len(), digits })
    })
}

fn common_prefix_length(left: &[u8], right: &[u8]) -> usize {
    left.iter().zip(right).take_while(|(left, right)| left == right).count()
}

fn length_without_trailing_digits(name: &[u8]) -> usize {
    name.iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |position| position + 1)
}

pub fn last_number(name: &[u8]) -> Option<Range<usize>> {
    let end = name.iter().rposition(u8::is_ascii_digit)? + 1;
    Some(length_without_trailing_digits(&name[..end])..end)
}

#[cfg(test)]
mod tests {
    use super::NaturalOrder;
    use proptest::prelude::*;

    #[test]
    fn numbers_sort_by_value() {
        let sorted = [
            "",
            "-",
            "01",
            "1",
            "1a",
            "2",
            "10",
            "99999999999999999999",
            "a",
            "a2b3",
            "a2b10",
            "a10",
        ];
        let names = sorted.map(|name| NaturalOrder(name.as_bytes()));
        assert!(names.is_sorted_by(|left, right| left < right));
    }

    proptest! {
        #![proptest_config(crate::text::tests::fixed_seed_config(2000))]

        #[test]
        fn the_sort_key_never_contradicts_the_order(
            left in "[0019a.]{0,20}",
            right in "[0019a.]{0,20}",
            prefix in "[019a]{0,9}",
        ) {
            let left = prefix.clone() + &left;
            let right = prefix + &right;
            let left = NaturalOrder(left.as_bytes());
            let right = NaturalOrder(right.as_bytes());

            let key_order = left.sort_key().cmp(&right.sort_key());
            prop_assert!(key_order.is_eq() || key_order == left.cmp(&right));
        }
    }
}
