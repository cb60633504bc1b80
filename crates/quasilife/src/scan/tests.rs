use super::*;
use crate::{Engine, FateKind, Limits, Neighbourhood, Pattern, Soup, Store, VectorLevel};

fn scan_of(tiling: &str, rules: ScanRules, seeds: u64, change: impl FnOnce(&mut Sweep)) -> Scan {
    let mut sweep = rules.usual_seeds();
    sweep.tilings = vec![tiling.parse().unwrap()];
    change(&mut sweep);
    Scan::new(rules, &sweep, Some(seeds)).unwrap()
}

fn range(tiling: &str, range: &str, seeds: u64) -> Scan {
    scan_of(tiling, ScanRules::Range(range.parse().unwrap()), seeds, |_| {})
}

fn results(scan: &Scan, options: RunOptions) -> ScanResults {
    scan.run(&options, |_| {}).unwrap()
}

fn by(engine: Engine) -> RunOptions {
    RunOptions { engine, ..RunOptions::default() }
}

#[test]
fn lanes_and_recalled_runs_agree_with_seeds_run_one_by_one() {
    let changed = |tiling, rules: &str, change: fn(&mut Sweep)| {
        scan_of(tiling, ScanRules::Range(rules.parse().unwrap()), 33, change)
    };
    let mut fates = crate::FateCounts::default();
    for scan in [
        range("rhomb", "B2/S/C4..B2357/S147/C4", 16),
        range("hat", "B2/S..B2345/S235", 33),
        range("kagome", "B3/S23..B36/S2356", 40),
        range("triangular", "B4/S34..B45(12)/S3456(11)", 40),
        changed("square", "B2/S/C6..B23/S345/C6", |seeds| seeds.start_states = "all".parse().unwrap()),
        changed("spectre", "B2/S..B234/S1235", |seeds| seeds.max_generations = Some(70)),
        changed("kite-dart", "B1/S..B1234/S0123", |seeds| seeds.neighbourhood = Neighbourhood::Edge),
    ] {
        let expected = results(&scan, by(Engine::Sparse));
        let levels = VectorLevel::available();
        for vector_level in [levels[0], levels[levels.len() - 1]] {
            let found = results(&scan, RunOptions { vector_level, ..RunOptions::default() });
            assert!(found == expected, "{} at {vector_level}", scan.word());
        }
        fates.add(expected.fates);
    }
    assert!(FateKind::all().all(|fate| fates.of(fate) > 0), "{fates}");
}

#[test]
fn a_scan_agrees_with_the_reference_engine_and_its_examples_replay() {
    let scan = range("rhomb", "B2/S/C4..B235/S4/C4", 16);
    let found = results(&scan, by(Engine::Auto));
    assert!(found == results(&scan, by(Engine::Reference)));
    let glider = &found.rules[0].gliders[0];
    let soup: Soup = glider.example.as_ref().unwrap().parse().unwrap();
    assert_eq!(soup.setting().rule().to_string(), found.rules[0].rule);
    let replayed = soup.start().unwrap().identify(&RunOptions::default()).unwrap();
    assert_eq!(replayed.gliders()[0].pattern, glider.pattern);
}

#[test]
fn a_rule_has_the_same_result_in_any_range_and_on_any_threads() {
    let whole = range("square", "B3/S2..B3678/S0238", 256);
    assert!(whole.parts() > 1);
    let found = results(&whole, RunOptions { threads: 3, ..RunOptions::default() });
    assert!(found == results(&whole, RunOptions { threads: 1, ..RunOptions::default() }));
    assert_eq!((found.rules_tried, found.fates.total()), (64, 64 * 256));
    let life = found.rules_with_gliders().iter().find(|rule| rule.rule == "B3/S23").unwrap();
    assert_eq!(life.gliders[0].species, "xq4_153");
    assert_eq!(*life, results(&range("square", "B3/S23", 256), by(Engine::Auto)).rules[0]);
}

#[test]
fn stopped_and_merged_scans_end_as_one_unbroken_scan_does() {
    let (folder, scan) = (tempfile::tempdir().unwrap(), range("rhomb", "B3/S..B345678/S0123456", 16));
    let [first, second] = ["first.db", "second.db"].map(|name| folder.path().join(name));
    let options = RunOptions { threads: 1, ..RunOptions::default() };
    let stop = |rules| {
        if rules > 1100 {
            options.interrupt.raise();
        }
    };
    let stopped = scan.run_with_store(&mut Store::open(&first).unwrap(), &options, stop).unwrap();
    assert!(!stopped.finished && stopped.rules_tried < 4096, "{}", stopped.rules_tried);

    Store::merge(&[&first], &second, &Default::default()).unwrap();
    let (mut store, mut counts) = (Store::open(&second).unwrap(), Vec::new());
    let resumed = scan.run_with_store(&mut store, &RunOptions::default(), |rules| counts.push(rules)).unwrap();
    assert_eq!((counts[0], resumed.rules.len()), (stopped.rules_tried, 1000));
    assert!(resumed.finished && resumed == results(&scan, by(Engine::Auto)));
    assert!(resumed == scan.run_with_store(&mut store, &RunOptions::default(), |_| {}).unwrap());

    rusqlite::Connection::open(&second).unwrap().execute("UPDATE scans SET part = 99 WHERE part = 0", []).unwrap();
    let damaged = scan.run_with_store(&mut store, &RunOptions::default(), |_| {});
    assert!(damaged.unwrap_err().to_string().contains("does not match its checksum"));
}

#[test]
fn evolution_finds_a_glider_on_spectres_in_a_table_that_needs_all_its_rows() {
    let scan = scan_of("spectre", ScanRules::Evolve(4), 32, |_| {}).with_lineages(2);
    let found = results(&scan, by(Engine::Auto));
    let best = &found.rules_with_gliders()[0];
    let (options, limits) = (RunOptions::default(), Limits::for_tiles(0).with(Some(10_000), Some(30_000)).unwrap());
    let glider =
        Pattern::from_object(best.gliders[0].pattern.as_ref().unwrap(), None, None, Default::default(), &options)
            .unwrap();
    let gliders = |pattern: &Pattern| {
        let start =
            crate::Start::from(pattern.clone()).with_limits(Some(limits.max_generations()), Some(limits.max_reach()));
        start.unwrap().identify(&options).unwrap().gliders()
    };
    let whole = gliders(&glider);
    assert_eq!(whole[0].species, best.gliders[0].species);

    let parts: Vec<_> = best.rule.split('.').collect();
    for dropped in 1..parts.len() {
        let fewer = [&parts[..dropped], &parts[dropped + 1..]].concat().join(".");
        let flown = gliders(&glider.clone().with_rule(fewer.parse().unwrap()).unwrap());
        assert!(flown.iter().all(|own| own.species != whole[0].species), "{fewer}");
    }
}
