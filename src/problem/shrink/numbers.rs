//! The passes that move numbers towards zero.

use std::collections::BTreeMap;
use std::sync::Arc;

use bstr::ByteSlice;

use super::pass::{Analysis, Edit};
use super::sequence::chunks;
use super::table::{Position, WordTable};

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
    for &at in positions {
        let Some(value) = table.number(at) else { continue };
        let rank = values.partition_point(|&other| other < value) as i64 - negatives;
        table.set_number(at, if value < 0 { rank } else { rank + offset });
    }
}

/// Returns the sets of numbers that may have the same meaning: all of them, the ends of edges with
/// the number of vertices, a column, or a line. Likely counts are left out.
fn related_numbers(input: &Analysis) -> Vec<Arc<[Position]>> {
    let table = &input.table;
    let counts = input.likely_counts();
    let all: Vec<Position> =
        table.number_positions(0..table.height()).filter(|at| !counts.contains(at)).collect();
    let mut sets: Vec<Arc<[Position]>> = Vec::new();
    let mut add = |belongs: &dyn Fn(Position) -> bool| {
        let set: Arc<[Position]> = all.iter().copied().filter(|&at| belongs(at)).collect();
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
pub fn compress<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let mut edits: Vec<Edit> = Vec::new();
    for set in related_numbers(input) {
        let values = set.iter().filter_map(|&at| input.table.number(at));
        let excess = (values.min().unwrap_or(0) - 1).max(0);
        let ranked = set.clone();
        edits.push(Box::new(move |table| replace_by_ranks(table, &ranked, 1)));
        edits.push(map_numbers(set.clone(), move |value| value - excess));
        for divisor in [1000, 10, 2] {
            // Rounding away from zero keeps a positive number positive.
            let divide = move |value: i64| (value + value.signum() * (divisor - 1)) / divisor;
            edits.push(map_numbers(set.clone(), divide));
        }
    }
    edits
}

/// Sets a run of numbers to 0 or to 1.
pub fn flatten<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let table = &input.table;
    let counts = input.likely_counts();
    let numbers = table.number_positions(1..table.height());
    let numbers: Vec<Position> = numbers.filter(|at| !counts.contains(at)).collect();
    let mut edits = Vec::new();
    for range in chunks(numbers.len(), input.parts) {
        let run: Arc<[Position]> = numbers[range].into();
        edits.extend([0, 1].map(|value| map_numbers(run.clone(), move |_| value)));
    }
    edits
}

/// Lowers one number. The first numbers come first, because they often limit the others.
pub fn lower_one<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let table = &input.table;
    let counts = input.likely_counts();
    let mut edits = Vec::new();
    for at in table.number_positions(0..table.height()).take(input.parts) {
        let Some(value) = table.number(at) else { continue };
        if value <= 8 || !counts.contains(&at) {
            edits.extend(smaller_values(value).map(|new| map_numbers([at].into(), move |_| new)));
        }
    }
    edits
}

/// Lowers all the numbers that have one value, with and without those in the first line.
pub fn lower_equal<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let table = &input.table;
    let mut edits = Vec::new();
    for first_line in [0, 1] {
        let mut by_value: BTreeMap<i64, Vec<Position>> = BTreeMap::new();
        for at in table.positions(first_line..table.height()) {
            if let Some(value) = table.number(at) {
                by_value.entry(value).or_default().push(at);
            }
        }
        for (value, positions) in by_value.into_iter().filter(|(_, set)| set.len() > 1) {
            let set: Arc<[Position]> = positions.into();
            edits.extend(smaller_values(value).map(|new| map_numbers(set.clone(), move |_| new)));
        }
    }
    edits
}

/// Lowers two numbers by the same amount, or moves an amount from the first to the second. This
/// keeps their difference or their sum.
pub fn lower_pairs<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let table = &input.table;
    let numbers = table.positions(0..table.height()).filter_map(|at| Some((at, table.number(at)?)));
    let numbers: Vec<_> =
        numbers.filter(|&(_, value)| value > 1).take(MAX_PAIRED_NUMBERS).collect();
    let mut edits: Vec<Edit> = Vec::new();
    for (index, &(first, a)) in numbers.iter().enumerate() {
        for &(second, b) in &numbers[index + 1..] {
            let smaller = a.min(b);
            for amount in [smaller, smaller - 1, smaller / 2, 1] {
                edits.push(map_numbers([first, second].into(), move |value| value - amount));
            }
            edits.push(Box::new(move |table| {
                table.set_number(first, 1);
                table.set_number(second, a + b - 1);
            }));
        }
    }
    edits
}

/// Simplifies a number with a decimal point, with and without keeping its number of decimals.
pub fn simplify_decimals<'a>(input: &'a Analysis<'a>) -> Vec<Edit<'a>> {
    let table = &input.table;
    let mut edits: Vec<Edit> = Vec::new();
    for at in table.positions(0..table.height()) {
        let Some((whole, fraction)) = table.word(at).split_once_str(".") else { continue };
        let Ok(value) = whole.to_str_lossy().parse::<i32>() else { continue };
        let zeros = vec![b'0'; fraction.len()];
        let mut words = vec![whole.to_vec(), [whole, b".", &zeros].concat()];
        for smaller in smaller_values(value.into()) {
            words.push([smaller.to_string().as_bytes(), b".", fraction].concat());
        }
        for word in words {
            edits.push(Box::new(move |table| table.set_word(at, word.clone())));
        }
    }
    edits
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

fn map_numbers<'a>(set: Arc<[Position]>, change: impl Fn(i64) -> i64 + Sync + 'a) -> Edit<'a> {
    Box::new(move |table| {
        for &at in set.iter() {
            if let Some(value) = table.number(at) {
                table.set_number(at, change(value));
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::super::pass::assert_proposes;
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
