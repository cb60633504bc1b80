//! The lines of numbers with which a programming exercise's file starts: the board's size, and perhaps some counts.

/// The most numbers that such lines hold: two sides, a count of generations and a count of cells.
pub(super) const MAX_NUMBERS: usize = 4;

/// The numbers in a line such as `5,3`, `5 x 3` or `12`. None if the line holds anything else, or too many numbers.
/// None too if it may be a row of cells: it starts with 0, or has no number above 1.
pub(super) fn numbers(line: &str) -> Option<Vec<usize>> {
    let is_separator = |character: char| character.is_whitespace() || ",;x×".contains(character);
    let number = |word: &str| word.parse::<u16>().ok().filter(|_| word == "0" || !word.starts_with(['0', '+']));
    let words = line.split(is_separator).filter(|word| !word.is_empty()).take(MAX_NUMBERS + 1);
    let numbers: Vec<_> = words.map(|word| number(word).map(usize::from)).collect::<Option<_>>()?;
    (numbers.len() <= MAX_NUMBERS && numbers.first() != Some(&0) && numbers.iter().any(|&number| number > 1))
        .then_some(numbers)
}

pub(super) fn is_size(line: &str) -> bool {
    numbers(line).is_some()
}
