//! Numbers, as pages and plots show them.

use crate::count::with_noun;
use crate::study::Estimate;

/// With commas between its thousands.
pub fn whole(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", whole(number / 1000), number % 1000) }
}

/// As in `1 soup` and `2,000 soups`.
pub fn counted(number: u64, noun: &str) -> String {
    with_noun(whole(number), noun)
}

/// To so many significant digits, but never losing a whole one.
pub fn figure(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        ..0.001 => format!("{rounded:e}"),
        ..1000.0 => rounded.to_string(),
        _ => format!("{}{}", if value < 0.0 { "-" } else { "" }, whole(value.abs().round() as u64)),
    }
}

pub fn fixed(value: Option<f64>, places: usize) -> String {
    value.map_or_else(|| "–".into(), |value| format!("{value:.places$}"))
}

/// A value, with its standard error if it has one.
pub fn estimate(value: Option<f64>, error: Option<f64>) -> String {
    match (value, error) {
        (Some(_), Some(size)) if size > 0.0 => Estimate { value, error }.to_string(),
        (Some(value), _) => figure(value, 4),
        (None, _) => fixed(None, 0),
    }
}
