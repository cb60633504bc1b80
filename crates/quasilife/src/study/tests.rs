use std::collections::BTreeSet;
use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::rule::{dead_counting_rule, generations_rule, gollys_rule, life_like_rule, table_rule, table_seeing_more};
use crate::{
    Engine, Measures, Pattern, Rule, RunOptions, Setting, Soup, StartStates, Surroundings, Sweep, Tiling, VectorLevel,
};

fn outcomes(setting: &str, soups: Range<u64>, options: &RunOptions) -> (Vec<Option<Measures>>, Tally) {
    let (mut outcomes, mut tally) = (Vec::new(), Tally::default());
    let visit = |batch: Batch| {
        outcomes.extend(batch.outcomes.iter().map(|soup| soup.measures));
        tally.add(&batch.tally);
        Ok(())
    };
    run_soups(&[setting.parse().unwrap()], [(0, soups)], options, visit).unwrap();
    (outcomes, tally)
}

fn by(engine: Engine) -> RunOptions {
    RunOptions { engine, ..RunOptions::default() }
}

/// The outcomes, once the lanes engine at every vector level has been seen to agree with another engine, census and all.
fn agreed(setting: &str, soups: Range<u64>, engine: Engine) -> Vec<Option<Measures>> {
    let expected = outcomes(setting, soups.clone(), &by(engine));
    for vector_level in VectorLevel::available() {
        // One thread takes every batch, and so chooses its ring from the batch before.
        let found = outcomes(setting, soups.clone(), &RunOptions { vector_level, threads: 1, ..RunOptions::default() });
        let differing = found.0.iter().zip(&expected.0).enumerate().find(|(_, (found, expected))| found != expected);
        assert_eq!(differing, None, "{setting} at {vector_level}");
        assert!(found == expected, "the census of {setting} at {vector_level}");
    }
    expected.0
}

fn periods(outcomes: &[Option<Measures>]) -> BTreeSet<u64> {
    outcomes.iter().flatten().map(|soup| soup.period).collect()
}

#[test]
fn lanes_agree_with_the_reference_on_every_tiling() {
    for tiling in Tiling::names() {
        let setting = format!("s1_{tiling}_24_0.4_1_b");
        assert!(agreed(&setting, 0..70, Engine::Reference).iter().any(Option::is_some), "{setting}");
    }
}

#[test]
fn lanes_agree_with_the_reference_in_every_kind_of_world_and_rule() {
    for setting in [
        "s1_kite-dart_63_0.35_1",
        "s1_rhomb_65_0.35_2",
        "s1_ammann-beenker_40_0.3_3",
        "s1_rhomb_5x4_0.5_4_o1.10x1.5x3.10x-3.20x-9.20",
        "s1_kite-dart_40_0.5_5_hedge_rb2s3",
        "s1_rhomb_50_0.9_6_rb38s23.10.11",
        "s1_ammann-beenker_50_1_7_rb4s8.12",
        "s1_kite-dart_30_0.3_8_rb4s0",
        "s1_rhomb_60_0.4_9_b",
        "s1_square_7x6_0.4_10_b",
        "s1_square_6x5_0.4_11_t",
        "s1_square_2x1_0.5_12_t",
        "s1_square_5x4_0.4_12_rb3s2-i34q",
        // Some of its sites have no tile.
        "s1_rhomb_1x1_0.35_1",
        "s1_kite-dart_40_0.35_13_s40",
    ] {
        assert!(agreed(setting, 220..290, Engine::Reference).iter().any(Option::is_some), "{setting}");
    }
}

#[test]
fn stragglers_leave_their_lanes_with_exact_results() {
    // Later batches learn from the first that periods such as 9 and 26 are common.
    let outcomes = agreed("s1_hat_400_0.35_1", 0..1024, Engine::Sparse);
    assert!(periods(&outcomes[256..]).is_superset(&[3, 9, 26].into()));
    let rare = (0..).zip(&outcomes).filter(|(_, outcome)| outcome.is_some_and(|soup| soup.period > 4));
    for (number, outcome) in rare {
        let soup: Soup = format!("s1_hat_400_0.35_1_n{number}").parse().unwrap();
        assert_eq!(soup.start().unwrap().settle(&by(Engine::Reference)).unwrap().measures, *outcome);
    }
    agreed("s1_spectre_300_0.35_1_g30_m310", 0..1024, Engine::Sparse);
}

#[test]
fn soups_of_hats_and_hexagons_have_the_figures_of_a_separate_implementation() {
    for (tiling, known) in [("hat", [32.6, 48.8]), ("hexagonal", [27.8, 55.3])] {
        let (soups, _) = outcomes(&format!("s1_{tiling}_1000_0.35_1"), 0..4096, &RunOptions::default());
        let mean = |of: fn(&Measures) -> u64| soups.iter().flatten().map(of).sum::<u64>() as f64 / 4096.0;
        let means = [mean(|soup| soup.lifetime), mean(|soup| soup.ash_population)];
        assert!(means.iter().zip(known).all(|(mean, known)| (mean / known - 1.0).abs() < 0.03), "{tiling}: {means:?}");
        assert!(tiling != "hat" || periods(&soups).is_superset(&[6, 9, 26].into()));
    }
}

#[test]
fn a_symmetric_soup_fills_its_region_and_stays_symmetric_on_every_tiling() {
    for kind in crate::TilingKind::all().filter(|kind| kind.name() != "square") {
        for symmetry in kind.symmetries() {
            let start = soup(&format!("s1_{}_300_1_1_y{symmetry}_n0", kind.name()));
            assert!(start.population() > 270.into(), "{} {symmetry}", kind.name());
            let soup: Soup = format!("s1_{}_300_0.4_1_rb3s012345678_y{symmetry}_n300", kind.name()).parse().unwrap();
            let later = soup.pattern().unwrap().advance(&3.into(), &RunOptions::default()).unwrap();
            let (tiling, tiles) =
                (later.world().tiling(), Vec::from_iter(later.tiles().unwrap().map(|(tile, _)| tile)));
            let images = soup.setting().symmetry().sources(tiling, soup.site(), &tiles);
            assert!(!tiles.is_empty() && images.iter().all(Option::is_some), "{soup}");
        }
    }
}

/// Small soups in all the states of a rule. The limits are low, since most random rules explode or seethe.
fn check_rule(rule: Rule, (tiling, density, surroundings): (&str, &str, Surroundings)) {
    let sweep = Sweep {
        tilings: vec![tiling.parse().unwrap()],
        regions: vec!["14".parse().unwrap()],
        densities: vec![density.parse().unwrap()],
        rules: vec![rule],
        start_states: StartStates::All,
        surroundings,
        max_generations: Some(40),
        max_reach: Some(150),
        ..Sweep::default()
    };
    let setting = sweep.settings().unwrap()[0].to_string();
    let expected = agreed(&setting, 8192..8222, Engine::Reference);
    // Only a batch of over 256 soups is run in wide vectors.
    assert_eq!(outcomes(&setting, 8176..8492, &RunOptions::default()).0[16..46], expected, "{setting}");
}

fn any_world() -> impl Strategy<Value = (&'static str, &'static str, Surroundings)> {
    (
        select(&["kite-dart", "rhomb", "ammann-beenker"][..]),
        select(&["0.2", "0.5", "0.9"][..]),
        select(&[Surroundings::Open, Surroundings::Bounded][..]),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 24, ..Default::default() })]

    #[test]
    fn lanes_agree_with_the_reference_on_random_life_like_rules(rule in life_like_rule(11), world in any_world()) {
        check_rule(rule, world);
    }

    #[test]
    fn lanes_agree_with_the_reference_on_random_generations_rules(rule in generations_rule(11), world in any_world()) {
        check_rule(rule, world);
    }

    #[test]
    fn lanes_agree_with_the_reference_on_random_tables(rule in table_rule(11), world in any_world()) {
        check_rule(rule, world);
    }

    #[test]
    fn studies_agree_with_the_reference_on_tables_with_n0(rule in dead_counting_rule(11), world in any_world()) {
        check_rule(rule, world);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 4, ..Default::default() })]

    #[test]
    fn lanes_agree_with_the_reference_on_tables_that_see_more_on_every_tiling(
        tables in Vec::from_iter(Tiling::names().map(|name| table_seeing_more(name, 2..4))),
        (_, density, surroundings) in any_world(),
    ) {
        for (tiling, rule) in Tiling::names().zip(tables) {
            check_rule(rule, (tiling, density, surroundings));
        }
    }

    #[test]
    fn studies_agree_with_the_reference_on_gollys_rules(rules in [gollys_rule(2..3), gollys_rule(2..5), gollys_rule(3..5)]) {
        for (tiling, rule) in rules {
            check_rule(rule.clone(), (tiling, "0.5", Surroundings::Bounded));
            // On the open square plane the reference engine would follow each explosion for a long way.
            if tiling != "square" || rule.states() > 2 {
                check_rule(rule, (tiling, "0.2", Surroundings::Open));
            }
        }
    }
}

#[test]
fn lanes_agree_with_the_sparse_engine_in_rules_of_many_states() {
    for setting in
        ["s1_rhomb_300_0.35_1_rb3s23c3", "s1_kite-dart_40_0.35_1_rgoucher_k3_m900", "s1_square_9x9_0.4_1_rb3s23c5_t"]
    {
        let outcomes = agreed(setting, 8100..8600, Engine::Sparse);
        assert!(outcomes.iter().flatten().any(|soup| soup.lifetime > 5), "{setting}");
    }
}

#[test]
fn a_run_starts_with_small_batches() {
    let mut ends = Vec::new();
    let visit = |batch: Batch| {
        ends.push(batch.soups.end);
        Ok(())
    };
    let settings = ["s1_rhomb_20_0.35_1".parse().unwrap()];
    schedule::run_on_this_thread(&settings, [(0, 10..600)], &RunOptions::default(), visit).unwrap();
    assert_eq!(ends, [14, 26, 256, 512, 600]);
}

#[test]
fn the_parts_of_a_slow_batch_add_up_to_the_whole() {
    let (word, options) = ("s1_rhomb_300_0.35_1", RunOptions::default());
    let (mut found, mut parts) = ((Vec::new(), Tally::default()), 0);
    let mut keep = |part: Batch| {
        assert_eq!(part.soups.start, 8192 + found.0.len() as u64);
        found.0.extend(part.outcomes.iter().map(|soup| soup.measures));
        found.1.add(&part.tally);
        parts += 1;
        Ok(())
    };
    let order = batch::BatchOrder { setting: 0, soups: 8192..9216, is_audited_in_full: false };
    batch::Worker::new(&options)
        .run(&[word.parse().unwrap()], order, Some(std::time::Duration::ZERO), &mut keep)
        .unwrap();
    assert!(parts > 5 && found == outcomes(word, 8192..9216, &options));
}

#[test]
fn lanes_agree_with_the_sparse_engine_through_refills_and_rare_periods() {
    let found = periods(&agreed("s1_rhomb_513_0.35_1", 8150..9216, Engine::Sparse));
    assert!(found.is_superset(&[1, 2, 5, 7, 12].into()), "{found:?}");
}

#[test]
fn the_short_ring_finds_period_four_too() {
    let outcomes = agreed("s1_kite-dart_300_0.35_3", 8187..8600, Engine::Sparse);
    assert!(!periods(&outcomes[..5]).contains(&4) && periods(&outcomes[5..]).contains(&4));
}

#[test]
fn lanes_find_periods_that_no_mark_shows() {
    // A glider goes round this torus in 4 × 7 × 9 generations.
    assert!(periods(&agreed("s1_square_7x9_0.3_1_t", 8192..9216, Engine::Sparse)).contains(&252));
    let found = periods(&agreed("s1_rhomb_20_0.5_1_rb13s12_b", 0..256, Engine::Sparse));
    assert!(found.iter().any(|period| [60, 72, 84].iter().all(|since| since % period != 0)), "{found:?}");
}

#[test]
fn whether_a_soup_is_unsettled_depends_on_the_soup_alone() {
    for (start, generations, reach) in
        [("s1_rhomb_300_0.35_1", 70, 450), ("s1_square_7x9_0.3_1_t", 280, 63), ("s1_rhomb_20_0.5_1_rb13s12_b", 130, 20)]
    {
        let unlimited = outcomes(start, 8192..8700, &by(Engine::Sparse)).0;
        let is_within = |soup: &Measures| soup.lifetime + soup.period <= generations && soup.reach <= reach;
        let expected: Vec<_> = unlimited.iter().map(|soup| soup.filter(is_within)).collect();
        assert!(expected.contains(&None) && expected.iter().any(Option::is_some), "{start}");
        assert_eq!(agreed(&format!("{start}_g{generations}_m{reach}"), 8192..8700, Engine::Sparse), expected);
    }
}

#[test]
fn soups_that_explode_or_throw_gliders_are_unsettled_in_lanes_too() {
    for setting in [
        "s1_kite-dart_6_0.4_1_rb2s_m1500",
        "s1_square_6x6_0.4_1_hedge_rb1s_m900",
        "s1_ammann-beenker_9_0.3_1_rb2s_m4000",
    ] {
        let outcomes = agreed(setting, 0..70, Engine::Sparse);
        assert!(outcomes.contains(&None), "{setting}");
    }
}

#[test]
fn a_build_without_threads_gives_the_same_results() {
    let settings = ["s1_rhomb_60_0.35_1".parse().unwrap(), "s1_square_5x5_0.5_1".parse().unwrap()];
    let (work, options) = ([(0, 200..600), (1, 0..20)], RunOptions::default());
    let [mut alone, mut threaded]: [[(Vec<_>, Tally); 2]; 2] = Default::default();
    let keep = |kept: &mut [(Vec<_>, Tally); 2], batch: Batch| {
        kept[batch.setting].0.extend(batch.outcomes);
        kept[batch.setting].1.add(&batch.tally);
        Ok(())
    };
    schedule::run_on_this_thread(&settings, work.clone(), &options, |batch| keep(&mut alone, batch)).unwrap();
    run_soups(&settings, work, &options, |batch| keep(&mut threaded, batch)).unwrap();
    assert_eq!(alone.each_ref().map(|(outcomes, _)| outcomes.len()), [400, 20]);
    assert!(alone == threaded);
}

#[test]
fn a_run_is_unaffected_by_one_that_was_stopped_part_way() {
    let (setting, options) = ("s1_rhomb_200_0.35_1_rb3s238", RunOptions::default());
    let expected = outcomes(setting, 0..600, &options);
    let stopped =
        run_soups(&[setting.parse().unwrap()], [(0, 600..1 << 30)], &options, |_| Err(crate::Error::Interrupted));
    assert!(stopped.is_err() && outcomes(setting, 0..600, &options) == expected);
}

#[test]
fn an_id_holds_the_whole_soup() {
    for id in [
        "s1_kite-dart_1000_0.35_1_n0",
        "s1_rhomb_16x9_0.125_18446744073709551615_o1.10x1.5x3.10x-3.20x-9.20_hedge_rb36s23.10_b_g5_m7_n999999999999999",
        "s1_square_31x31_1_0_yD4.p1_n7",
        "s1_kite-dart_9_0_1_o2.5_rgoucher_yfive-fold-mirror_n7",
        "s1_square_8x8_0.5_1_t_n7",
        "s1_rhomb_9_0.5_1_m70_s100_n7",
        "s1_rhomb_9_0.5_1_rb2sc4_k3_b_n7",
    ] {
        assert_eq!(id.parse::<Soup>().unwrap().to_string(), id);
    }
}

fn soup(id: &str) -> Pattern {
    id.parse::<Soup>().unwrap().pattern().unwrap()
}

#[test]
fn one_soup_on_every_tiling_is_pinned_for_ever() {
    // conformance/soups.py makes such soups again from the description in docs/spec/soup-ids.md.
    for (id, site, tiles) in [
        (
            "s1_kite-dart_8_0.35_1_n70000",
            "-157093.048157,377782.779561",
            "-62837,124299,101 139659,-37985,123 -163135,-62837,140 -163135,-62837,240",
        ),
        ("s1_rhomb_8_0.35_1_n70000", "300484.455724,-440780.010351", "6395,204825,34 204825,120194,40"),
        (
            "s1_ammann-beenker_8_0.35_1_n70000",
            "177284.37592,-279397.964551",
            "88642,-36103,1 88642,-161462,3 -36103,-161461,13 -139700,-161462,23",
        ),
        ("s1_square_8_0.35_1_n70000", "-260905.420479,-799163.13636", "-260905,-799163"),
        ("s1_hat_8_0.35_1_n70000", "270256.919116,-889320.502172", "270259,-889322"),
        ("s1_spectre_8_0.35_1_n70000", "-986718.472156,605526.738544", "-986722,605525 -986721,605528"),
        ("s1_hexagonal_8_0.35_1_n70000", "934969.264038,600826.197957", "740080,400552"),
        (
            "s1_triangular_8_0.35_1_n70000",
            "26810.536591,693510.884754",
            "-373587,800796 -373588,800797 -373587,800797 -373589,800798,1",
        ),
        (
            "s1_kagome_8_0.35_1_n70000",
            "-429350.880789,331405.571158",
            "-310344,191337 -310344,191337,1 -310344,191338,2",
        ),
        ("s1_snub-square_8_0.35_1_n70000", "72718.635368,63666.392364", "49920,-3313,1"),
        (
            "s1_snub-hexagonal_8_0.35_1_n70000",
            "997882.476671,401970.555674",
            "394510,23215 394510,23215,2 394510,23215,6",
        ),
        ("s1_elongated-triangular_8_0.35_1_n70000", "721936.432336,952462.133506", "466726,510423"),
        (
            "s1_truncated-square_8_0.35_1_n70000",
            "-816384.805379,-384067.390148",
            "-338158,-159086 -338157,-159086 -338158,-159085 -338159,-159086,1",
        ),
        (
            "s1_truncated-hexagonal_8_0.35_1_n70000",
            "-140543.580719,-331507.179051",
            "13626,-102569 13626,-102569,1 13626,-102568,2",
        ),
        (
            "s1_rhombitrihexagonal_8_0.35_1_n70000",
            "859020.975044,424178.639036",
            "224783,179279,1 224784,179279,1 224784,179278,2 224785,179278,3 224784,179279,5",
        ),
        ("s1_truncated-trihexagonal_8_0.35_1_n70000", "623318.418097,10104.19262", "130490,2465 130490,2466,5"),
        (
            "s1_cairo_8_0.35_1_n70000",
            "-392003.343378,-616863.191098",
            "-291235,-64911 -291235,-64911,1 -291236,-64911,2 -291235,-64911,2 -291235,-64911,3",
        ),
        (
            "s1_rhombille_8_0.35_1_n70000",
            "-703949.1944,-694307.549545",
            "-469300,-166209 -469299,-166210,1 -469299,-166209,1",
        ),
        ("s1_robinson_8_0.35_1_n70000", "734890.451273,787902.927492", "293956,-52568,302 390574,-52568,512"),
        ("s1_multigrid-5_8_0.35_1_n70000", "71147.085716,582870.344383", "28459,230531,1 28459,230532,1"),
        ("s1_multigrid-6_8_0.35_1_n70000", "-68578.79688,868234.47241", "124908,239207,12 289411,164503,35"),
        ("s1_multigrid-7_8_0.35_1_n70000", "708909.819687,626387.092786", "-219551,202546,50"),
        ("s1_multigrid-8_8_0.35_1_n70000", "-477914.245567,196948.885549", "-119478,91211,5 -234,91211,35"),
        (
            "s1_multigrid-9_8_0.35_1_n70000",
            "575092.489483,426820.190998",
            "115600,-87651,24 -152531,-71216,57 -71216,158867,71",
        ),
        (
            "s1_multigrid-10_8_0.35_1_n70000",
            "448132.129327,467389.623035",
            "114126,116598,14 127454,22944,27 116598,-56353,49",
        ),
        (
            "s1_multigrid-11_8_0.35_1_n70000",
            "-73761.587826,-396653.250948",
            "-13411,-45721,4 -45721,63286,407 27708,-69476,1003",
        ),
        (
            "s1_multigrid-12_8_0.35_1_n70000",
            "-891378.7968,-663812.569355",
            "-148563,-110636,6 -148563,-21532,8 -148563,73342,10 -170095,-21532,408 -110636,73342,610 -68415,73342,710",
        ),
        ("s1_square_4x3_0.5_7_n300", "0,0", "0,-1 -2,0 0,0 1,0 0,1 1,1"),
        ("s1_rhomb_12_0.35_2_ymirror_n9", "629348.112542,0", "77792,-203661,12 -203661,77792,34 77792,77792,41"),
    ] {
        let found: BTreeSet<_> = soup(id).tiles().unwrap().map(|(address, _)| address).collect();
        let found: Vec<_> = found.iter().map(ToString::to_string).collect();
        assert_eq!([id.parse::<Soup>().unwrap().site().to_string(), found.join(" ")], [site, tiles]);
    }
}

#[test]
fn a_symmetric_soup_keeps_its_symmetry_as_it_runs() {
    let (cos, sin) = (72f64.to_radians().cos(), 72f64.to_radians().sin());
    let [turn, flip, quarter, diagonal] =
        [[cos, -sin, sin, cos], [1., 0., 0., -1.], [0., -1., 1., 0.], [0., 1., 1., 0.]];
    for (setting, motion, is_kept) in [
        ("s1_kite-dart_500_0.35_1_yfive-fold", turn, true),
        ("s1_kite-dart_500_0.35_1_yfive-fold", flip, false),
        ("s1_rhomb_503_0.35_1_o2.5_yfive-fold-mirror", turn, true),
        ("s1_rhomb_503_0.35_1_o2.5_yfive-fold-mirror", flip, true),
        ("s1_kite-dart_500_0.35_1_ymirror", flip, true),
        ("s1_square_32x32_0.5_1_yC4.1", quarter, true),
        ("s1_square_32x32_0.5_1_yC4.4", flip, false),
        ("s1_square_32x32_0.5_1_yD2.x", diagonal, true),
        ("s1_square_32x32_0.5_1_yD4.p2", flip, true),
        ("s1_square_32x32_0.5_1_yD8.4", diagonal, true),
    ] {
        let soup = setting.parse::<Setting>().unwrap().soup(3).unwrap();
        let later = soup.pattern().unwrap().advance(&9.into(), &RunOptions::default()).unwrap();
        let centre =
            |(address, _)| later.world().tiling().tile(address).unwrap().centre().relative_to(soup.site().point());
        let centres: Vec<_> = later.tiles().unwrap().map(centre).collect();
        let has_image = |&[x, y]: &[f64; 2]| {
            let [a, b, c, d] = motion;
            centres.iter().any(|[u, v]| (a * x + b * y - u).hypot(c * x + d * y - v) < 1e-6)
        };
        assert_eq!((centres.len() > 10, centres.iter().all(has_image)), (true, is_kept), "{setting}");
    }
}

#[test]
fn what_touches_a_boundary_or_wraps_a_torus_is_counted_apart() {
    let codes = |setting: &str| {
        let tally = outcomes(setting, 0..2000, &RunOptions::default()).1;
        (tally.objects().map(|object| object.code().to_owned()).collect::<BTreeSet<_>>(), tally.edge.is_some())
    };
    // Only a block fits inside the outermost ring of sixteen cells.
    assert_eq!(codes("s1_square_4x4_0.4_1_b"), (["xs4_33".to_owned()].into(), true));
    let (on_torus, wraps) = codes("s1_square_8x8_0.4_1_t");
    assert!(wraps && on_torus.contains("xs6_696"));
    for code in on_torus {
        assert_eq!(code.parse::<crate::Object>().unwrap().code(), code);
    }
}

#[test]
fn every_object_of_a_census_runs_alone_as_it_does_in_the_ash() {
    let tally = outcomes("s1_kite-dart_1000_0.35_1", 0..1500, &RunOptions::default()).1;
    assert!(tally.objects().count() > 30);
    for object in tally.objects() {
        let fate = object.pattern().unwrap().settle(crate::Limits::for_tiles(0), &by(Engine::Reference)).unwrap();
        assert_eq!(fate.measures.map(|alone| (alone.lifetime, alone.period)), Some((0, object.period())));
    }
}

#[test]
fn under_a_table_with_n0_every_object_of_a_census_runs_alone_on_the_open_plane() {
    // Life, but a birth also needs six dead neighbours. So a boundary holds back births that the open plane would have.
    for setting in [
        "s1_rhomb_60_0.4_1_rt2.0n1eq3n0ge6to1.1n1ge2n1le3to1",
        "s1_square_7x7_0.4_1_rt2.0n1eq3n0ge5to1.1n1ge2n1le3to1_b",
    ] {
        agreed(setting, 0..100, Engine::Reference);
        let tally = outcomes(setting, 0..400, &RunOptions::default()).1;
        assert!(tally.objects().count() > 1, "{setting}");
        for object in tally.objects() {
            let fate = object.pattern().unwrap().settle(crate::Limits::for_tiles(0), &by(Engine::Reference)).unwrap();
            assert_eq!(fate.measures.map(|alone| (alone.lifetime, alone.period)), Some((0, object.period())));
        }
    }
}

#[test]
fn soups_on_the_open_square_plane_settle_alike_on_every_engine_and_alone() {
    for setting in ["s1_square_6x6_0.5_1_g400", "s1_square_30_0.4_2_rb36s23_g300", "s1_square_5x5_0.5_3_rb2s_m500"] {
        let outcomes = agreed(setting, 60..80, Engine::Reference);
        for (number, outcome) in (60..).zip(outcomes) {
            let soup = setting.parse::<Setting>().unwrap().soup(number).unwrap();
            assert_eq!(soup.start().unwrap().settle(&RunOptions::default()).unwrap().measures, outcome);
        }
    }
}

#[test]
fn soups_without_their_gliders_agree_with_the_reference_and_replay_from_their_ids() {
    for setting in [
        "s1_rhomb_12_0.3_1_rb2sc4_m9000_e128x64",
        "s1_kagome_12_0.35_1_m3000_e32x16",
        "s1_square_5x5_0.5_1_g2000_e32x64",
    ] {
        let (measures, tally) = outcomes(setting, 0..48, &by(Engine::Auto));
        assert!((measures.clone(), tally.clone()) == outcomes(setting, 0..48, &by(Engine::Reference)), "{setting}");
        assert!(tally.fates.counts.total() == 48 && tally.fates.counts.of(crate::FateKind::Gliders) > 0, "{setting}");
        for (number, measures) in measures.into_iter().enumerate() {
            let soup: Soup = format!("{setting}_n{number}").parse().unwrap();
            assert_eq!(soup.start().unwrap().settle(&by(Engine::Auto)).unwrap().measures, measures, "{soup}");
        }
    }
}

#[test]
fn soups_that_stay_in_lanes_have_the_fates_that_they_have_when_judged_one_by_one() {
    // In each, some soups simply settle, and others cross the fence or grow large.
    for setting in
        ["rhomb_6_0.3_1_rb2sc4_m9000_e32x64", "kagome_30_0.35_1_m3000_e32x16", "hat_20_0.3_1_rb25s2_m2000_e32x8"]
    {
        let ends = agreed(&format!("s1_{setting}"), 0..300, Engine::Sparse);
        assert!(ends.iter().any(Option::is_some) && ends.contains(&None), "{setting}");
    }
}

#[test]
fn taking_off_gliders_changes_nothing_for_soups_that_have_none() {
    let [plain, without] =
        ["", "_e128x64"].map(|field| outcomes(&format!("s1_rhomb_300_0.35_1{field}"), 0..200, &by(Engine::Auto)));
    assert_eq!(without.1.fates.counts.of(crate::FateKind::Settled), 200);
    assert!(plain == (without.0, Tally { fates: Default::default(), ..without.1 }));
}

#[test]
fn a_square_soup_has_the_same_measures_and_objects_when_its_gliders_are_counted() {
    // In the first two, many soups swell as fast as an explosion does, and then settle.
    for (setting, soups) in [("5x5_0.35_1_rb38s238_m1000000", 1000), ("8x8_0.35_1", 1000), ("16x16_0.5_1", 60)] {
        let [plain, judged] =
            ["", "_e128x64"].map(|field| outcomes(&format!("s1_square_{setting}{field}"), 0..soups, &by(Engine::Auto)));
        assert_eq!((judged.1.fates.cut_short, judged.1.fates.counts.of(crate::FateKind::Explosive)), (0, 0));
        let ships = plain.1.forms.sorted().filter(|(object, _)| object.is_spaceship());
        let ships: BTreeSet<_> = ships.map(|(object, seen)| (object.code().to_owned(), seen.count)).collect();
        let gliders = judged.1.gliders.rows(|_| None).into_iter().map(|glider| (glider.species, glider.count));
        assert!(!ships.is_empty() && ships == gliders.collect(), "{setting}");
        let without_fates = Tally { fates: Default::default(), gliders: Default::default(), ..judged.1 };
        assert!(plain == (judged.0, without_fates), "{setting}");
    }
}

#[test]
fn the_rare_square_soup_that_settles_under_a_rule_that_explodes_is_not_lost() {
    let [plain, judged] = ["", "_e128x64"]
        .map(|field| outcomes(&format!("s1_square_6x6_0.35_1_rb3s12345_m10000{field}"), 190..230, &by(Engine::Auto)));
    assert_eq!(judged.0[19].unwrap().lifetime, 124);
    assert!(plain.0 == judged.0 && judged.1.fates.counts.of(crate::FateKind::Explosive) > 30);
}

#[test]
fn soups_that_are_taken_off_give_the_gliders_whose_escape_is_proved() {
    // Life as a table is not run by the square grid's own engines. Its soups are the same, since no rule enters their bits.
    let [proved, taken] = ["", "_rt3.0n1eq3to1.1n1ge2n1le3to1"]
        .map(|rule| outcomes(&format!("s1_square_8x8_0.35_1{rule}_e128x64"), 500..600, &by(Engine::Auto)).1);
    assert!(proved.gliders.total() > 50);
    assert_eq!((taken.fates.counts, taken.gliders.total()), (proved.fates.counts, proved.gliders.total()));
}

#[test]
fn soups_of_a_rule_that_explodes_are_cut_short_alike_in_any_part_of_a_study() {
    let setting = "s1_rhomb_12_0.35_1_rb23sc4_e128x64";
    let [all, later] = [0..300, 200..300].map(|soups| outcomes(setting, soups, &by(Engine::Auto)));
    assert_eq!(all.0[200..], later.0);
    let fates = &later.1.fates;
    assert!(fates.cut_short > 10 && fates.cut_short == fates.counts.of(crate::FateKind::Explosive), "{fates:?}");
    let soup: Soup = format!("{setting}_n{}", fates.examples[&crate::FateKind::Explosive].number).parse().unwrap();
    assert_eq!(soup.start().unwrap().identify(&by(Engine::Auto)).unwrap().kind, crate::FateKind::Explosive);
}
