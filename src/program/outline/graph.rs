//! Follows the ways in which files use each other.

use std::collections::HashSet;

/// Returns the indices of the files that have no entry point and that another file uses.
///
/// `used_by(file, main)` gives the files that one file uses directly, as a part of the program
/// `main`. Of several files that only use each other, the first is not a library, so that their
/// program is not lost.
pub fn find_libraries(
    has_entry_point: &[bool],
    used_by: impl Fn(usize, usize) -> Vec<usize>,
) -> HashSet<usize> {
    let (programs, others): (Vec<usize>, Vec<usize>) =
        (0..has_entry_point.len()).partition(|&index| has_entry_point[index]);

    let mut libraries = HashSet::new();
    if others.is_empty() {
        return libraries;
    }
    for main in programs.into_iter().chain(others) {
        if !libraries.contains(&main) {
            let used = reachable_from(main, |&file| used_by(file, main)).into_iter().skip(1);
            libraries.extend(used.filter(|&index| !has_entry_point[index]));
        }
    }
    libraries
}

/// Returns `start`, followed by everything that can be reached from it by repeating `step`.
pub fn reachable_from<T: PartialEq>(start: T, mut step: impl FnMut(&T) -> Vec<T>) -> Vec<T> {
    let mut reached = vec![start];
    let mut position = 0;
    while let Some(current) = reached.get(position) {
        position += 1;
        for next in step(current) {
            if !reached.contains(&next) {
                reached.push(next);
            }
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_that_only_use_each_other_keep_one_row() {
        let uses = [vec![1], vec![0], vec![3], vec![4], vec![], vec![]];
        let has_entry_point = [false, false, true, false, false, false];
        let used_by = |file: usize, _main| uses[file].clone();
        assert_eq!(find_libraries(&has_entry_point, used_by), HashSet::from([1, 3, 4]));
    }
}
