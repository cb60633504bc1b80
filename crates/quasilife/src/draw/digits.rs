//! Numbers drawn in pen strokes, so that a picture needs no font and looks the same everywhere.

/// A part of a stroke, in a cell 6 wide and 10 high whose y grows downwards.
enum Part {
    To(f64, f64),
    /// An arc of an ellipse: its centre, its radii, and the degrees at which the pen starts and stops.
    Arc([f64; 2], [f64; 2], [f64; 2]),
}

use Part::{Arc, To};

/// Each digit is one stroke.
static DIGITS: [&[Part]; 10] = [
    &[Arc([3.0, 5.0], [2.9, 5.0], [0.0, 360.0])],
    &[To(1.2, 2.0), To(3.6, 0.0), To(3.6, 10.0)],
    &[Arc([3.0, 2.7], [2.7, 2.7], [195.0, 400.0]), To(0.2, 10.0), To(5.9, 10.0)],
    &[Arc([2.9, 2.35], [2.5, 2.35], [200.0, 450.0]), Arc([2.9, 7.35], [2.9, 2.65], [270.0, 520.0])],
    &[To(6.2, 7.2), To(0.0, 7.2), To(4.6, 0.0), To(4.6, 10.0)],
    &[To(5.3, 0.0), To(1.1, 0.0), Arc([2.8, 6.8], [3.0, 3.2], [225.0, 510.0])],
    &[Arc([4.6, 6.6], [4.5, 6.6], [275.0, 180.0]), Arc([3.0, 7.0], [2.9, 3.0], [180.0, 540.0])],
    &[To(0.1, 0.0), To(5.9, 0.0), To(2.0, 10.0)],
    &[Arc([3.0, 2.3], [2.4, 2.3], [90.0, 450.0]), Arc([3.0, 7.3], [2.9, 2.7], [270.0, 630.0])],
    &[Arc([1.4, 3.4], [4.5, 6.6], [95.0, 0.0]), Arc([3.0, 3.0], [2.9, 3.0], [0.0, 360.0])],
];

const POINT: &[&[Part]] = &[&[Arc([3.0, 9.7], [0.3, 0.3], [0.0, 360.0])]];
const PERCENT: &[&[Part]] = &[
    &[Arc([1.3, 1.9], [1.4, 1.9], [0.0, 360.0])],
    &[To(7.0, 0.0), To(0.6, 10.0)],
    &[Arc([6.3, 8.1], [1.4, 1.9], [0.0, 360.0])],
];

/// The strokes of a digit, a point or a percent sign. Any other character is a blank.
fn strokes_of(character: u8) -> &'static [&'static [Part]] {
    match character {
        b'0'..=b'9' => std::slice::from_ref(&DIGITS[usize::from(character - b'0')]),
        b'.' => POINT,
        b'%' => PERCENT,
        _ => &[],
    }
}

/// The distance from one digit to the next, as a share of a digit's height.
pub(super) const PITCH: f64 = 0.85;
/// The width of the pen, as a share of a digit's height.
pub(super) const PEN: f64 = 0.12;

/// The strokes of a line of digits, each as a list of points. `top` is the middle of the line's top edge.
pub(super) fn strokes(digits: &str, top: [f64; 2], height: f64) -> impl Iterator<Item = Vec<[f64; 2]>> {
    const SEGMENTS: u32 = 24;
    let characters = digits.bytes().enumerate();
    let strokes =
        characters.flat_map(|(place, character)| strokes_of(character).iter().map(move |&parts| (place, parts)));
    strokes.map(move |(place, parts)| {
        // A digit's cell is 0.6 of its height wide, so its left side is 0.3 from its middle.
        let left = top[0] + height * (PITCH * (place as f64 - (digits.len() - 1) as f64 / 2.0) - 0.3);
        let mut points = Vec::new();
        for part in parts {
            match *part {
                To(x, y) => points.push([x, y]),
                Arc([x, y], [across, down], [from, to]) => points.extend((0..=SEGMENTS).map(|segment| {
                    let (sin, cos) =
                        (from + (to - from) * f64::from(segment) / f64::from(SEGMENTS)).to_radians().sin_cos();
                    [x + across * cos, y + down * sin]
                })),
            }
        }
        points.into_iter().map(|[x, y]| [left + x * height / 10.0, top[1] + y * height / 10.0]).collect()
    })
}
