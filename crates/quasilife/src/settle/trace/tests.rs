use std::collections::BTreeSet;

use super::*;
use crate::{Address, Boundary, Limits, Region, RunOptions, World};

fn glider(tiling: &str, site: &str, heading: usize) -> Pattern {
    Pattern::goucher_glider(World::new(tiling.parse().unwrap()), site.parse().unwrap(), heading).unwrap()
}

fn trace(pattern: &Pattern, generations: u64) -> Trace {
    pattern.trace(generations, &RunOptions::default()).unwrap()
}

fn heads(trace: &Trace) -> Vec<Address> {
    let mut heads = Vec::new();
    let note = |waypoint: Waypoint| {
        heads.extend(waypoint.tile);
        Ok(())
    };
    trace.replay(&RunOptions::default(), note).unwrap();
    heads
}

#[test]
fn loops_on_kites_and_darts_have_the_published_lengths_and_twice_those_periods() {
    let mut lengths = BTreeSet::new();
    for site in 0..150 {
        let start = glider("kite-dart", &format!("{},{}", site * 37, site * site), site % 4);
        let trace = trace(&start, 7400);
        let journey = trace.journey();
        if journey.looped && lengths.insert(journey.length) {
            assert_eq!((journey.period, journey.distance), (Some(2 * journey.length), 0.0));
            assert_eq!(heads(&trace).len() as u64, journey.length + 1);
            let settled = start.settle(Limits::for_tiles(2), &RunOptions::default()).unwrap().measures.unwrap();
            assert_eq!((settled.lifetime, Some(settled.period)), (0, journey.period));
        }
    }
    // OEIS A215878.
    assert_eq!(Vec::from_iter(lengths), [10, 20, 80, 100, 460, 620, 2780, 3700]);
}

#[test]
fn on_a_multigrid_each_heading_follows_a_ribbon_of_its_own() {
    for tiling in ["rhomb", "ammann-beenker"] {
        let mut ends = BTreeSet::new();
        for heading in 0..4 {
            let trace = trace(&glider(tiling, "-1e15,77", heading), 6000);
            let heads = heads(&trace);
            let lines = |tile: &Address| BTreeSet::from([(tile.part / 10, tile.x), (tile.part % 10, tile.y)]);
            let common = heads.iter().map(lines).reduce(|common, own| &common & &own).unwrap();
            assert_eq!((common.len(), BTreeSet::from_iter(&heads).len()), (1, 3001));
            assert_eq!((trace.journey().length, trace.journey().period), (3000, None));
            ends.insert(heads[3000]);
        }
        assert_eq!(ends.len(), 4);
    }
}

#[test]
fn conways_glider_is_traced_along_the_diagonal() {
    let journey = trace(&"bo$2bo$3o!".parse().unwrap(), 400).journey();
    assert!(!journey.looped && (journey.distance - 100.0 * 2f64.sqrt()).abs() < 1e-6);
}

#[test]
fn a_glider_that_meets_a_wall_stops_and_one_on_a_torus_loops() {
    let on = |boundary| {
        let world = World::new(crate::Tiling::square()).with_boundary(boundary).unwrap();
        trace(&Pattern::goucher_glider(world, "0.5,0.5".parse().unwrap(), 0).unwrap(), 1000).journey()
    };
    let stopped = on(Boundary::Plane { width: 21, height: 21 });
    assert_eq!((stopped.looped, stopped.length, stopped.period, stopped.distance), (false, 10, Some(1), 10.0));
    let round = on(Boundary::Torus { width: 21, height: 21 });
    assert_eq!((round.looped, round.length, round.period), (true, 21, Some(42)));
}

#[test]
fn a_loop_that_is_joined_late_is_measured_alone() {
    let start = glider("kite-dart", "0,0", 0);
    // A lone wing is gone in one generation, so the first state never comes again.
    let far = Region::nearest(1).unwrap().addresses(start.world().tiling(), "90,0".parse().unwrap());
    let (own, late) = (trace(&start, 9000).journey(), trace(&start.edited([(far[0], 3)]).unwrap(), 30_000).journey());
    assert!(own.looped && late.generations > own.generations);
    assert_eq!((late.looped, late.length, late.period), (true, own.length, own.period));
}
