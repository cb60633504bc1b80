//! An axis of a plot. One type serves for every scale, so that Plotters' charts are compiled once.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use super::numbers::figure;

/// The share of an axis that is left clear beyond the values.
const PADDING: f64 = 0.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    Linear,
    /// Linear, and showing 0.
    FromZero,
    /// Only positive values are shown.
    Logarithmic,
    /// The values that occur, evenly spaced.
    Ordinal,
}

#[derive(Clone)]
pub struct PlotAxis {
    scale: Scale,
    /// In order, once each.
    values: Vec<f64>,
    /// Of positions.
    span: Range<f64>,
}

impl Scale {
    pub fn shows(self, value: f64) -> bool {
        self != Scale::Logarithmic || value > 0.0
    }
}

impl PlotAxis {
    pub fn new(scale: Scale, values: impl Iterator<Item = f64>) -> PlotAxis {
        let mut values: Vec<_> = values.filter(|&value| scale.shows(value)).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let mut axis = PlotAxis { scale, values, span: 0.0..1.0 };
        let [low, high] = [axis.values.first(), axis.values.last()].map(|end| axis.position(*end.unwrap_or(&1.0)));
        let padding = if high > low { (high - low) * PADDING } else { 0.5 };
        axis.span = match scale {
            Scale::FromZero => 0.0..if high > 0.0 { high * (1.0 + PADDING) } else { 1.0 },
            Scale::Ordinal => low - 0.5..high + 0.5,
            _ => low - padding..high + padding,
        };
        axis
    }

    fn position(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear | Scale::FromZero => value,
            Scale::Logarithmic => value.max(f64::MIN_POSITIVE).log10(),
            Scale::Ordinal => self.values.partition_point(|&lower| lower < value) as f64,
        }
    }
}

impl Ranged for PlotAxis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let share = (self.position(*value) - self.span.start) / (self.span.end - self.span.start);
        from + (share.clamp(0.0, 1.0) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let (most, Range { start, end }) = (hint.max_num_points(), self.span.clone());
        let thinned = |all: Vec<f64>, most| all.iter().copied().step_by(all.len().div_ceil(most).max(1)).collect();
        match self.scale {
            _ if most == 0 => Vec::new(),
            Scale::Ordinal => thinned(self.values.clone(), most),
            Scale::Logarithmic if end - start >= 1.0 => {
                let leads: &[f64] = if end - start > 3.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
                let decades = start.floor() as i32..=end as i32;
                let round = decades.flat_map(|power| leads.iter().map(move |lead| lead * 10f64.powi(power)));
                thinned(round.filter(|value| self.span.contains(&value.log10())).collect(), most)
            }
            _ => RangedCoordf64::from(self.range()).key_points(hint),
        }
    }

    fn range(&self) -> Range<f64> {
        let Range { start, end } = self.span;
        match self.scale {
            Scale::Linear | Scale::FromZero => start..end,
            Scale::Logarithmic => 10f64.powf(start)..10f64.powf(end),
            Scale::Ordinal => -1.0..self.values.last().unwrap_or(&0.0) + 1.0,
        }
    }
}

impl ValueFormatter<f64> for PlotAxis {
    fn format(value: &f64) -> String {
        // A tick at zero is reached by adding steps, and may just miss it.
        figure(if value.abs() < 1e-15 { 0.0 } else { *value }, 4)
    }
}
