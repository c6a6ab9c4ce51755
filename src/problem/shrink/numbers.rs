//! The passes that move numbers towards zero.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::analysis::Analysis;
use super::table::{Edits, Position, WordTable, chunks};

/// Pairs are formed among at most this many numbers.
const MAX_PAIRED_NUMBERS: usize = 12;

/// Replaces the numbers at `positions` by `base`, `base + 1` and so on, keeping their order and
/// their ties. Negative numbers become -1, -2 and so on, and zero stays.
pub fn replace_by_ranks(table: &mut WordTable, positions: &[Position], base: i64) {
    let mut values: Vec<i64> = positions.iter().filter_map(|&at| table.number(at)).collect();
    values.sort_unstable();
    values.dedup();
    let negatives = values.partition_point(|&value| value < 0) as i64;
    let offset = if values.binary_search(&0).is_ok() { 0 } else { base };
    change(table, positions, |value| {
        let rank = values.partition_point(|&other| other < value) as i64 - negatives;
        if value < 0 { rank } else { rank + offset }
    });
}

/// The positions of the numbers from `first_line` on, apart from likely counts.
fn data_numbers(input: &Analysis, first_line: usize) -> Vec<Position> {
    let positions = input.table.numbers(first_line..input.table.height()).map(|(at, _)| at);
    positions.filter(|at| !input.likely_counts.contains(at)).collect()
}

/// Returns the sets of numbers that may have the same meaning: all of them, the ends of edges with
/// the number of vertices, a column, or a line.
fn related_numbers(input: &Analysis) -> Vec<Vec<Position>> {
    let table = &input.table;
    let all = data_numbers(input, 0);
    let mut sets = Vec::new();
    let mut add = |belongs: &dyn Fn(Position) -> bool| {
        let set: Vec<Position> = all.iter().copied().filter(|&at| belongs(at)).collect();
        if set.len() > 1 && !sets.contains(&set) {
            sets.push(set);
        }
    };
    add(&|_| true);
    add(&|at| at.line > 0);
    add(&|at| at.line == 0 || at.word < 2);
    for word in 0..3 {
        add(&|at| at.line > 0 && at.word == word && table.width(at.line) <= 4);
    }
    for line in (0..table.height()).filter(|&line| table.width(line) > 2).take(input.parts.min(8)) {
        add(&|at| at.line == line);
    }
    sets
}

/// Changes related numbers together, in ways that keep their order: to their ranks, by a common
/// difference, or by a common factor.
pub fn compress<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    for set in related_numbers(input) {
        let values = set.iter().filter_map(|&at| input.table.number(at));
        let excess = (values.min().unwrap_or(0) - 1).max(0);
        let ranked = set.clone();
        edits.add(move |table| replace_by_ranks(table, &ranked, 1));
        edits.add_each(
            [(excess, 1), (0, 1000), (0, 10), (0, 2)],
            move |table, (excess, divisor)| {
                // Rounding away from zero keeps a positive number positive.
                change(table, &set, |value| {
                    (value - excess + value.signum() * (divisor - 1)) / divisor
                });
            },
        );
    }
}

/// Sets a run of numbers to 0 or to 1.
pub fn flatten<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let numbers = data_numbers(input, 1);
    for range in chunks(numbers.len(), input.parts) {
        set_all(edits, numbers[range].to_vec(), [0, 1]);
    }
}

/// Lowers one number. The first numbers come first, because they often limit the others.
pub fn lower_one<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    for (at, value) in input.table.numbers(0..input.table.height()).take(input.parts) {
        if value <= 8 || !input.likely_counts.contains(&at) {
            set_all(edits, vec![at], smaller_values(value));
        }
    }
}

/// Lowers all the numbers that have one value, with and without those in the first line.
pub fn lower_equal<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    for first_line in [0, 1] {
        let mut by_value: BTreeMap<i64, Vec<Position>> = BTreeMap::new();
        for (at, value) in input.table.numbers(first_line..input.table.height()) {
            by_value.entry(value).or_default().push(at);
        }
        for (value, set) in by_value.into_iter().filter(|(_, set)| set.len() > 1) {
            set_all(edits, set, smaller_values(value));
        }
    }
}

/// Lowers two numbers by the same amount, or moves an amount from the first to the second. This
/// keeps their difference or their sum.
pub fn lower_pairs<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    let numbers = input.table.numbers(0..input.table.height()).filter(|&(_, value)| value > 1);
    let numbers: Vec<_> = numbers.take(MAX_PAIRED_NUMBERS).collect();
    for (index, &(first, a)) in numbers.iter().enumerate() {
        for &(second, b) in &numbers[index + 1..] {
            let smaller = a.min(b);
            let lowered = [smaller, smaller - 1, smaller / 2, 1].map(|by| (a - by, b - by));
            edits.add_each(lowered.into_iter().chain([(1, a + b - 1)]), move |table, (a, b)| {
                table.set_number(first, a);
                table.set_number(second, b);
            });
        }
    }
}

/// Simplifies a number with a decimal point, with and without keeping its number of decimals.
pub fn simplify_decimals<'a>(input: &'a Analysis, edits: &mut Edits<'a>) {
    for at in input.table.positions(0..input.table.height()) {
        let Some((whole, fraction)) = input.table.word(at).split_once_str(".") else { continue };
        let Ok(value) = whole.to_str_lossy().parse::<i32>() else { continue };
        let zeros = vec![b'0'; fraction.len()];
        let mut words = vec![whole.to_vec(), [whole, b".", &zeros].concat()];
        for smaller in smaller_values(value.into()) {
            words.push([smaller.to_string().as_bytes(), b".", fraction].concat());
        }
        edits.add_each(words, move |table, word| table.set_word(at, word));
    }
}

/// Returns values that are simpler than `value`, with the simplest first. Taking the first one that
/// works, again and again, is a binary search.
fn smaller_values(value: i64) -> impl Iterator<Item = i64> {
    let steps =
        (1..i64::BITS - 1).map(move |shift| value / (1 << shift)).take_while(|&step| step != 0);
    let simplest = [0, 1, -1, 2, value.abs(), value / 1000, value / 10];
    let is_simpler = move |&new: &i64| {
        new.abs() < value.abs() && (new >= 0 || value < 0) || new > 0 && new == -value
    };
    simplest.into_iter().chain(steps.map(move |step| value - step)).filter(is_simpler)
}

/// Adds one edit for each value, which gives it to the whole set.
fn set_all(edits: &mut Edits, set: Vec<Position>, values: impl IntoIterator<Item = i64>) {
    edits.add_each(values, move |table, value| change(table, &set, |_| value));
}

fn change(table: &mut WordTable, set: &[Position], new_value: impl Fn(i64) -> i64) {
    for &at in set {
        if let Some(value) = table.number(at) {
            table.set_number(at, new_value(value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::analysis::assert_proposes;
    use super::*;

    #[test]
    fn ranks_keep_order_ties_and_signs() {
        assert_proposes(compress, "5\n70 -30 900 70 -4\n", "5\n1 -2 2 1 -1\n");
    }

    #[test]
    fn vertices_are_renumbered_with_their_count() {
        assert_proposes(compress, "90 2\n1 40 77\n90 40 88\n", "3 2\n1 2 77\n3 2 88\n");
    }

    #[test]
    fn numbers_are_lowered_alone_and_together() {
        assert_proposes(flatten, "x\n7 8 9 6\n", "x\n7 8 1 1\n");
        assert_proposes(lower_one, "-80 9\n", "-40 9\n");
        assert_proposes(lower_equal, "80 9 80\n", "2 9 2\n");
        assert_proposes(lower_pairs, "80 83\n", "1 4\n");
    }

    #[test]
    fn decimals_can_keep_their_format() {
        assert_proposes(simplify_decimals, "-12.345\n", "0.345\n");
        assert_proposes(simplify_decimals, "-12.345\n", "-12.000\n");
    }
}
