use std::collections::BTreeMap;

use super::*;
use crate::engine::Activity;
use crate::{Engine, Pattern, Setting, Study, VectorLevel};

fn record(word: &str, soups: Range<u64>) -> Record {
    Study::new(&[word.parse().unwrap()], soups).run(&RunOptions::default(), |_| Ok(())).unwrap().records.remove(0)
}

fn reference() -> RunOptions {
    RunOptions { engine: Engine::Reference, ..RunOptions::default() }
}

fn settled_soups(record: &Record) -> impl Iterator<Item = (crate::Soup, Pattern)> {
    record.ranges.iter().flatten().filter_map(|number| {
        let soup = record.setting.soup(number).unwrap();
        let fate = soup.start().unwrap().settle(&RunOptions::default()).unwrap();
        fate.measures.map(|_| (soup, fate.pattern))
    })
}

#[test]
fn a_mean_series_is_that_of_the_settled_soups_run_one_at_a_time() {
    for (word, soups) in [
        ("s1_rhomb_40_0.35_1", 250..520),
        ("s1_hat_60_0.5_1_hedge", 0..70),
        ("s1_kite-dart_60_0.35_1_ymirror_g12", 3..90),
        ("s1_rhomb_50_0.5_1_rb3s23c4_k3_b", 0..65),
        ("s1_square_6x6_0.5_1_t", 60..130),
        ("s1_square_4x4_0.5_1", 0..20),
        ("s1_kite-dart_30_0.35_1_s8", 0..40),
    ] {
        let record = record(word, soups);
        let series = mean_series(&[&record], None, &RunOptions::default(), &|_| ()).unwrap();
        let (mut sums, mut longest) = (vec![Activity::default(); series.sums.len()], 0);
        for (soup, ash) in settled_soups(&record) {
            let own = soup.start().unwrap().series(sums.len() as u64 - 1, &reference()).unwrap();
            sums.iter_mut().zip(own.sums).for_each(|(sum, own)| *sum += own);
            longest = longest.max(ash.generation().to_u64().unwrap());
        }
        assert_eq!(
            (&series.sums, series.sums.len() as u64, series.patterns),
            (&sums, longest + 1, record.tally.settled()),
            "{word}"
        );
        for vector_level in VectorLevel::available() {
            let options = RunOptions { vector_level, threads: 1, ..RunOptions::default() };
            assert_eq!(mean_series(&[&record], None, &options, &|_| ()).unwrap(), series, "{word}");
        }
    }
}

#[test]
fn soups_whose_gliders_scatter_and_many_unsettled_ones_give_the_same_series_in_every_engine() {
    for (word, soups, last) in [("s1_square_8x8_0.4_1", 0..40, 1500), ("s1_kite-dart_20_0.35_1_g5", 0..3000, 8)] {
        let record = record(word, soups);
        assert!(record.tally.unsettled == 0 || record.tally.unsettled > 1000);
        let sparse = RunOptions { engine: Engine::Sparse, ..RunOptions::default() };
        let [in_lanes, one_by_one] = [RunOptions::default(), sparse]
            .map(|options| mean_series(&[&record], Some(last), &options, &|_| ()).unwrap());
        assert_eq!(in_lanes, one_by_one);
        assert_eq!(in_lanes.sums[0].reach, record.tally.settled() * record.setting.region.size());
    }
}

#[test]
fn the_r_pentomino_ends_with_its_published_population() {
    let series =
        crate::Start::from("b2o$2o$bo!".parse::<Pattern>().unwrap()).series(1103, &RunOptions::default()).unwrap();
    assert_eq!(
        series.sums[..2],
        [[5, 0, 5], [6, 3, 7]].map(|[population, changes, reach]| Activity { population, changes, reach })
    );
    assert_eq!(series.sums[1103].population, 116);
}

#[test]
fn ash_tiles_are_those_of_each_soup_at_its_lifetime() {
    for word in ["s1_rhomb_200_0.35_1", "s1_hat_100_0.35_1_g25", "s1_rhomb_12_0.3_1_rb2sc4_e128x64"] {
        let (record, mut expected) = (record(word, 0..100), BTreeMap::new());
        for (address, _) in settled_soups(&record).flat_map(|(_, ash)| ash.tiles().unwrap().collect::<Vec<_>>()) {
            *expected.entry(address).or_insert(0) += 1;
        }
        let setting: &Setting = &record.setting;
        let site = SoupSite::new(setting, setting.site(0)).unwrap();
        let [first_site, ..] = ash_tiles(&site, 0..100, &RunOptions::default()).unwrap();
        assert_eq!((first_site.soups, first_site.counts), (record.tally.settled(), expected), "{word}");
    }
}
