//! A right solution. It searches one level of squares at a time.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut end: Vec<usize> = (0..=100).collect();
    numbers[2..].chunks(2).for_each(|jump| end[jump[0]] = jump[1]);
    let (mut level, mut rolls) = (vec![1], 0);
    while !level.contains(&100) {
        level = level.iter().flat_map(|at| at + 1..=100.min(at + 6)).map(|at| end[at]).collect();
        level.sort();
        level.dedup();
        rolls += 1;
    }
    println!("{rolls}");
}
