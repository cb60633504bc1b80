//! Checking that some polygons, repeated by two periods, cover the plane once, and finding out how they meet.
//!
//! The polygons are [fitted](super::fitting) together with all their copies that could touch them. Each corner is then known as
//! one of the given corners, moved by whole periods. That is exact, however the description was rounded.

use rustc_hash::FxHashMap;

use super::description::ROUNDING_ADVICE;
use super::fitting::{Fitted, Misfit};
use super::vector::{PlaneVector, area, bounds, cross, difference, dot, dual, length, scaled, sum};
use super::{Address, MAX_NEIGHBOURS};
use crate::error::invalid;
use crate::{Error, Result};

const MAX_POLYGONS: usize = 10_000;
/// Of the polygons and the copies round them together.
const MAX_CORNERS: f64 = 2e6;
/// The least sine of the angle between the periods.
const MIN_SINE: f64 = 0.01;
/// How many periods from the origin a polygon may lie.
const MAX_SHIFT: f64 = 1e6;

/// So many of each period.
pub(super) type PeriodShift = [i64; 2];

/// A given corner, by its number among those of all the polygons, moved by whole periods.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Corner {
    pub given: usize,
    pub shift: PeriodShift,
}

/// One of the polygons, where it was given. The address of a copy is its shift, with the polygon's number as its part.
pub(super) struct RepeatedPolygon {
    /// With one at each T-junction.
    pub corners: Vec<Corner>,
    pub by_vertex: Vec<Address>,
    pub by_edge: Vec<Address>,
}

/// A polygon, by its number, moved by whole periods.
#[derive(Clone, Copy)]
struct PolygonCopy {
    polygon: usize,
    shift: PeriodShift,
}

fn minus(a: PeriodShift, b: PeriodShift) -> PeriodShift {
    [a[0] - b[0], a[1] - b[1]]
}

pub(super) struct Repetition<'a> {
    pub periods: [PlaneVector; 2],
    pub polygons: &'a [Vec<PlaneVector>],
}

impl Repetition<'_> {
    pub fn polygons(&self) -> Result<Vec<RepeatedPolygon>> {
        let corners = self.corners(&self.copies()?)?;
        // For each corner and each edge, whatever its shift, the polygons that have it and the shift at which they do.
        let mut by_corner: FxHashMap<usize, Vec<PolygonCopy>> = FxHashMap::default();
        let mut by_edge = FxHashMap::default();
        let edge_key = |from: Corner, to: Corner| (from.given, to.given, minus(to.shift, from.shift));
        for (polygon, own) in corners.iter().enumerate() {
            for (from, to) in edges(own) {
                by_corner.entry(from.given).or_default().push(PolygonCopy { polygon, shift: from.shift });
                by_edge.insert(edge_key(from, to), PolygonCopy { polygon, shift: from.shift });
            }
        }
        let address = |user: &PolygonCopy, corner: Corner| {
            let [x, y] = minus(corner.shift, user.shift);
            Address { part: user.polygon as u32, y, x }
        };
        let repeated = |(polygon, own): (usize, &Vec<Corner>)| {
            let mut found = RepeatedPolygon { corners: own.clone(), by_vertex: Vec::new(), by_edge: Vec::new() };
            for (from, to) in edges(own) {
                let beyond = by_edge.get(&edge_key(to, from)).ok_or_else(|| self.gap(polygon, from, to))?;
                found.by_edge.push(address(beyond, to));
                found.by_vertex.extend(by_corner[&from.given].iter().map(|user| address(user, from)));
            }
            for neighbours in [&mut found.by_vertex, &mut found.by_edge] {
                neighbours.sort_unstable();
                neighbours.dedup();
                neighbours.retain(|&other| other != Address { part: polygon as u32, y: 0, x: 0 });
            }
            if found.by_vertex.len() > MAX_NEIGHBOURS {
                return Err(Misfit::TooManyNeighbours(polygon).error(|polygon| format!("polygon {polygon}")));
            }
            Ok(found)
        };
        corners.iter().enumerate().map(repeated).collect()
    }

    fn moved(&self, point: PlaneVector, [first, second]: PeriodShift) -> PlaneVector {
        sum(point, sum(scaled(self.periods[0], first as f64), scaled(self.periods[1], second as f64)))
    }

    /// First a copy of each polygon near the origin, and then all other copies that could touch those.
    fn copies(&self) -> Result<Vec<PolygonCopy>> {
        if self.polygons.len() > MAX_POLYGONS {
            return Err(Error::Limit(format!("a periodic tiling has at most {MAX_POLYGONS} polygons")));
        }
        let [first, second] = self.periods;
        if cross(first, second).abs() <= (MIN_SINE * length(first) * length(second)).max(1e-60) {
            return Err(invalid!("the periods must be two vectors that are not zero, and not parallel or nearly so"));
        }
        // Here places are measured in periods.
        let (dual, mut copies, mut extents) = (dual(self.periods), Vec::new(), Vec::new());
        for (polygon, corners) in self.polygons.iter().enumerate() {
            let [low, high] = bounds(corners.iter().map(|&corner| dual.map(|dual| dot(dual, corner))));
            if length(low).max(length(high)) > MAX_SHIFT {
                return Err(Error::Limit(format!(
                    "polygon {polygon} reaches over {MAX_SHIFT} periods from the origin"
                )));
            }
            copies.push(PolygonCopy { polygon, shift: low.map(|at| -at.floor() as i64) });
            extents.push([low, high]);
        }
        let far_ends = extents.iter().map(|&[low, high]| difference(high, low.map(f64::floor)));
        let [_, far_end] = bounds(far_ends);
        let mut corners = 0.0;
        for (polygon, [low, high]) in extents.into_iter().enumerate() {
            let least = [0, 1].map(|axis| (-0.1 - high[axis]).ceil());
            let most = [0, 1].map(|axis| (far_end[axis] + 0.1 - low[axis]).floor());
            corners += (most[0] - least[0] + 1.0) * (most[1] - least[1] + 1.0) * self.polygons[polygon].len() as f64;
            if corners > MAX_CORNERS {
                return Err(Error::Limit(format!(
                    "with polygon {polygon}, the copies that meet have over {MAX_CORNERS} corners; {}",
                    self.areas().unwrap_or("are the periods too short?".into())
                )));
            }
            let [columns, rows] = [0, 1].map(|axis| least[axis] as i64..=most[axis] as i64);
            let central = copies[polygon].shift;
            let shifts = rows.flat_map(|row| columns.clone().map(move |column| [column, row]));
            copies.extend(shifts.filter(|&shift| shift != central).map(|shift| PolygonCopy { polygon, shift }));
        }
        Ok(copies)
    }

    /// The corners of each polygon, where it was given.
    fn corners(&self, copies: &[PolygonCopy]) -> Result<Vec<Vec<Corner>>> {
        let placed = |copy: &PolygonCopy| -> Vec<_> {
            self.polygons[copy.polygon].iter().map(|&corner| self.moved(corner, copy.shift)).collect()
        };
        let fitted = Fitted::new(&copies.iter().map(placed).collect::<Vec<_>>());
        let fitted = fitted.map_err(|misfit| self.misfit(misfit, copies))?;

        // A rounded period moves corners a little apart that should meet, and they would pass for T-junctions.
        if let Some(copy) = fitted.near_miss() {
            return Err(invalid!(
                "polygon {} has two corners on its outline that are under a hundredth of an edge apart, and may have been \
                 meant as one; give more digits, since {ROUNDING_ADVICE}",
                copies[copy].polygon
            ));
        }

        let mut firsts = vec![0];
        for polygon in self.polygons {
            firsts.push(firsts[firsts.len() - 1] + polygon.len());
        }
        let all_corners = copies.iter().flat_map(|&PolygonCopy { polygon, shift }| {
            (firsts[polygon]..firsts[polygon + 1]).map(move |given| Corner { given, shift })
        });
        // Of the corners in one place, the first that was given stands for them all, in every period alike.
        let mut in_place: FxHashMap<u32, Corner> = FxHashMap::default();
        for (&place, corner) in fitted.places.iter().zip(all_corners) {
            in_place.entry(place).and_modify(|first| *first = corner.min(*first)).or_insert(corner);
        }
        let as_given = |(places, copy): (&Vec<u32>, &PolygonCopy)| {
            let corners = places.iter().map(|place| in_place[place]);
            corners.map(|corner| Corner { shift: minus(corner.shift, copy.shift), ..corner }).collect()
        };
        Ok(fitted.polygons.iter().zip(&copies[..self.polygons.len()]).map(as_given).collect())
    }

    fn misfit(&self, misfit: Misfit, copies: &[PolygonCopy]) -> Error {
        if let Misfit::Overlap(first, second) = misfit
            && let shift @ [x, y] = minus(copies[second].shift, copies[first].shift)
            && shift != [0, 0]
        {
            return invalid!(
                "the periods do not fit: polygon {} overlaps the copy of polygon {} that is {x} of the first period and \
                 {y} of the second away; {}",
                copies[first].polygon,
                copies[second].polygon,
                self.areas().unwrap_or(ROUNDING_ADVICE.into())
            );
        }
        misfit.error(|copy| format!("polygon {}", copies[copy].polygon))
    }

    fn gap(&self, polygon: usize, from: Corner, to: Corner) -> Error {
        let given = self.polygons.concat();
        let [from, to] = [from, to].map(|corner| self.moved(given[corner.given], corner.shift).map(rounded));
        invalid!(
            "there is a gap beside polygon {polygon}, along its edge from {from:?} to {to:?}, so a polygon is missing or \
             the periods do not fit; {}",
            self.areas().unwrap_or(ROUNDING_ADVICE.into())
        )
    }

    /// The areas that should be equal, if they differ by more than rounding.
    fn areas(&self) -> Option<String> {
        let covered: f64 = self.polygons.iter().map(|corners| area(corners)).sum();
        let spanned = cross(self.periods[0], self.periods[1]).abs();
        ((covered / spanned - 1.0).abs() > 0.02).then(|| {
            format!("the polygons have an area of {}, and the periods span {}", rounded(covered), rounded(spanned))
        })
    }
}

fn edges(corners: &[Corner]) -> impl Iterator<Item = (Corner, Corner)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// Without the last digits, which are only the error of sums.
fn rounded(number: f64) -> f64 {
    format!("{number:.6e}").parse().unwrap_or(number)
}
