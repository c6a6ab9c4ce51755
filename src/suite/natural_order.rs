//! The order of names in which 2 comes before 10.

use std::cmp::Ordering;

/// A name that sorts naturally. Names that differ only in leading zeros sort by their bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NaturalOrder<'a>(pub &'a [u8]);

impl Ord for NaturalOrder<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = (self.0, other.0);
        if a == b {
            return Ordering::Equal;
        }
        // What they share decides nothing, unless it is the start of a number.
        let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let skip =
            shared - a[..shared].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        pieces(&a[skip..]).cmp(pieces(&b[skip..])).then_with(|| a.cmp(b))
    }
}

impl PartialOrd for NaturalOrder<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl NaturalOrder<'_> {
    /// How many bytes all names start with, such as `case-`, which would fill the keys for nothing.
    pub fn shared_prefix_length<'a>(mut names: impl Iterator<Item = &'a [u8]>) -> usize {
        let first = names.next().unwrap_or_default();
        let shared = names.try_fold(first.len(), |most, name| {
            Some(first[..most].iter().zip(name).take_while(|(a, b)| a == b).count())
                .filter(|&n| n > 0)
        });
        let shared = shared.unwrap_or(0);
        first[..shared].iter().rposition(|byte| !byte.is_ascii_digit()).map_or(0, |last| last + 1)
    }

    /// Whether it is only digits, all of which fit in the key.
    pub fn is_short_number(self) -> bool {
        self.0.len() <= 12 && self.0.iter().all(u8::is_ascii_digit)
    }

    /// A number that sorts as the name does, except that it may tie. Sorting by it first spares
    /// most comparisons a trip to the names.
    pub fn sort_key(self) -> u64 {
        let (mut key, mut free) = (0, u64::BITS);
        let mut push = |value: u8, bits: u32| {
            let fitting = bits.min(free);
            free -= fitting;
            key |= (u64::from(value) >> (bits - fitting)).unbounded_shl(free);
        };
        for (byte, length, digits) in pieces(self.0) {
            push(byte, 8);
            if byte == b'0' {
                push(length.min(15) as u8, 4);
                if length >= 15 {
                    break;
                }
                digits.iter().for_each(|digit| push(digit - b'0', 4));
            }
        }
        key
    }
}

/// Each byte that is no digit by itself, and each number as `b'0'`, its length and its digits.
fn pieces(mut name: &[u8]) -> impl Iterator<Item = (u8, usize, &[u8])> {
    std::iter::from_fn(move || {
        let &first = name.first()?;
        let length = name.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let zeros = name.iter().take_while(|&&byte| byte == b'0').count();
        let piece = (if length == 0 { first } else { b'0' }, length - zeros, &name[zeros..length]);
        name = &name[length.max(1)..];
        Some(piece)
    })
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
        assert!(sorted.map(|name| NaturalOrder(name.as_bytes())).is_sorted_by(|a, b| a < b));
    }

    proptest! {
        #![proptest_config(crate::text::tests::seeded(2000))]

        #[test]
        fn the_key_never_contradicts_the_order(
            a in "[0019a.]{0,20}",
            b in "[0019a.]{0,20}",
            start in "[019a]{0,9}",
        ) {
            let (a, b) = (start.clone() + &a, start + &b);
            let (a, b) = (NaturalOrder(a.as_bytes()), NaturalOrder(b.as_bytes()));
            prop_assert!(a.sort_key() == b.sort_key() || a.sort_key().cmp(&b.sort_key()) == a.cmp(&b));
        }
    }
}
