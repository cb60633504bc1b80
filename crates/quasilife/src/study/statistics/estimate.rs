//! How a figure and its standard error are written.

use std::fmt;

/// A smaller error is only the rounding of floats, and asks for no places.
const LEAST_ERROR: f64 = 1e-12;

/// It prints as `value ± error`, both to the error's second digit. With a precision, as in `{:.2}`, it has that many places, or
/// more if those would show no error at all. What is unknown is a dash.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// Such as a mean.
    pub value: Option<f64>,
    /// Its standard error.
    pub error: Option<f64>,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The decimal place of the error's first digit. That of the units is 0.
        let first_digit = self.error.filter(|&error| error > LEAST_ERROR).map(|error| -error.log10().floor());
        let places = match f.precision() {
            Some(least) => least.max(first_digit.unwrap_or(0.0) as usize),
            None => first_digit.map_or(0, |first| (first + 1.0) as usize),
        };
        let [value, error] = [self.value, self.error].map(|number| match number {
            Some(number) => format!("{number:.places$}"),
            None => "-".into(),
        });
        write!(f, "{value} ± {error}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_decides_the_places() {
        for (value, error, plain, with_two_places) in [
            (68.31234, Some(0.0456), "68.312 ± 0.046", "68.31 ± 0.05"),
            (68.31234, Some(0.00072), "68.31234 ± 0.00072", "68.3123 ± 0.0007"),
            (1240.4, Some(204.0), "1240 ± 204", "1240.40 ± 204.00"),
            (7.0, Some(1e-15), "7 ± 0", "7.00 ± 0.00"),
            (7.0, None, "7 ± -", "7.00 ± -"),
        ] {
            let estimate = Estimate { value: Some(value), error };
            assert_eq!([estimate.to_string(), format!("{estimate:.2}")], [plain, with_two_places]);
        }
    }
}
