use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::gpu::{DeviceExit, Job, JobOutput, fixtures};
use crate::rule::{gollys_rule, table_seeing_more};
use crate::{Engine, Gpu, Measures, Result, RunOptions, Setting, Store, Study, Tally, Tiling, run_soups};

#[derive(Default)]
struct Ran {
    outcomes: Vec<Option<Measures>>,
    tally: Tally,
    on_gpu: u64,
}

fn on(gpu: &Gpu) -> RunOptions {
    RunOptions { gpu: Some(gpu.clone()), ..RunOptions::default() }
}

fn run(setting: &str, soups: Range<u64>, options: &RunOptions) -> Result<Ran> {
    let mut ran = Ran::default();
    run_soups(&[setting.parse()?], [(0, soups)], options, |batch| {
        ran.outcomes.extend(batch.outcomes.iter().map(|soup| soup.measures));
        ran.tally.add(&batch.tally);
        ran.on_gpu += batch.on_gpu;
        Ok(())
    })?;
    Ok(ran)
}

/// What a GPU gives, once it has been seen to agree with an engine of the CPU, census and all.
fn agreed(gpu: &Gpu, setting: &str, soups: Range<u64>, engine: Engine) -> Ran {
    let found = run(setting, soups.clone(), &on(gpu)).unwrap();
    let expected = run(setting, soups, &RunOptions { engine, ..RunOptions::default() }).unwrap();
    assert_eq!(found.outcomes, expected.outcomes, "{setting}");
    assert!(found.tally == expected.tally, "the census of {setting}");
    found
}

fn periods(ran: &Ran) -> BTreeSet<u64> {
    ran.outcomes.iter().flatten().map(|soup| soup.period).collect()
}

#[test]
fn the_gpu_agrees_with_the_reference_on_every_tiling() {
    let Some(gpu) = fixtures::shared() else { return };
    for tiling in Tiling::names() {
        assert_eq!(agreed(&gpu, &format!("s1_{tiling}_90_0.3_1_b"), 5..45, Engine::Reference).on_gpu, 40, "{tiling}");
    }
}

#[test]
fn the_gpu_agrees_with_the_reference_in_every_kind_of_world_and_rule() {
    let Some(gpu) = fixtures::shared() else { return };
    for setting in [
        "s1_rhomb_60_0.35_2",
        "s1_rhomb_60_0.35_2_yfive-fold",
        "s1_rhomb_60_1_2",
        "s1_rhomb_60_0_2",
        "s1_kite-dart_40_0.5_5_hedge_rb2s3",
        "s1_kite-dart_5x4_0.3_8_rb4s0",
        "s1_ammann-beenker_90_0.9_7_rb4s8.12",
        "s1_square_8x8_0.4_11_t",
        "s1_square_2x1_0.5_12_t",
    ] {
        // These soups have numbers of over 38 bits, so their groups have numbers of over 32.
        assert_eq!(agreed(&gpu, setting, 1 << 40..(1 << 40) + 50, Engine::Reference).on_gpu, 50, "{setting}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 3, ..Default::default() })]

    #[test]
    fn the_gpu_agrees_with_the_reference_on_rules_that_see_more(
        tables in Vec::from_iter(Tiling::names().map(|name| table_seeing_more(name, 2..3))),
        gollys in gollys_rule(2..3),
    ) {
        let Some(gpu) = fixtures::shared() else { return Ok(()) };
        let mut on_gpu = Vec::new();
        for (tiling, rule) in Tiling::names().zip(tables).chain([gollys]) {
            let setting = format!("s1_{tiling}_60_0.3_1_r{}_b_g40", rule.word());
            prop_assert_eq!(gpu.refusal(&setting.parse().unwrap()), None);
            on_gpu.push(agreed(&gpu, &setting, 5..37, Engine::Reference).on_gpu);
        }
        // A soup with a large ash is finished on the CPU.
        prop_assert!(on_gpu.iter().sum::<u64>() > 16 * on_gpu.len() as u64, "{:?}", on_gpu);
    }
}

#[test]
fn soups_of_rare_periods_are_finished_on_the_gpu() {
    let Some(gpu) = fixtures::shared() else { return };
    let ran = agreed(&gpu, "s1_hat_1000_0.35_1", 200_003..200_700, Engine::Auto);
    assert!(periods(&ran).is_superset(&[3, 6, 8, 9, 12, 26, 78].into()), "{:?}", periods(&ran));
    assert_eq!(ran.on_gpu, 697);
}

#[test]
fn soups_that_pass_a_limit_are_unsettled_on_the_gpu() {
    let Some(gpu) = fixtures::shared() else { return };
    for setting in ["s1_rhomb_60_0.35_1_g30", "s1_rhomb_60_0.35_1_m100", "s1_rhomb_60_0.1_1_rb2s23_m500"] {
        let ran = agreed(&gpu, setting, 0..100, Engine::Auto);
        assert!(ran.on_gpu == 100 && (1..100).contains(&ran.tally.unsettled), "{setting}");
    }
}

#[test]
fn a_small_device_leaves_to_the_cpu_the_soups_that_cross_its_rim() {
    let Some(gpu) = fixtures::small(2 << 20) else { return };
    let ran = agreed(&gpu, "s1_rhomb_430_0.35_1", 212_000..212_600, Engine::Auto);
    assert!((500..600).contains(&ran.on_gpu), "{}", ran.on_gpu);
    assert!(
        gpu.refusal(&"s1_rhomb_1000_0.35_1".parse().unwrap()).unwrap().contains("room for soups of about 438 tiles")
    );
}

#[test]
fn a_job_is_cut_until_its_objects_fit_a_buffer() {
    let Some(gpu) = fixtures::small(400_000) else { return };
    // Each soup leaves a maze of its own.
    assert_eq!(agreed(&gpu, "s1_rhomb_400_0.35_1_rb3s012345_b", 300_000..300_450, Engine::Auto).on_gpu, 450);
}

#[test]
fn a_soup_that_outlasts_the_emulators_loops_is_still_right() {
    let Some(gpu) = fixtures::shared() else { return };
    let ran = agreed(&gpu, "s1_square_86x86_0.35_1_t", 0..1, Engine::Auto);
    assert_eq!(ran.outcomes[0].unwrap().lifetime, 3715);
}

#[test]
fn soups_that_run_too_long_or_leave_too_much_are_finished_on_the_cpu() {
    let Some(gpu) = fixtures::shared() else { return };
    for setting in [
        "s1_square_20x20_0.4_1_rb34s34_t_g6000",
        "s1_rhomb_1000_0.35_1_rb3s012345_b",
        "s1_rhomb_60_0.35_1_rb2s23_m9000",
    ] {
        assert!(agreed(&gpu, setting, 0..20, Engine::Auto).on_gpu < 20, "{setting}");
    }
}

#[test]
fn a_setting_that_the_gpu_cannot_take_runs_on_the_cpu() {
    let Some(gpu) = fixtures::shared() else { return };
    for (setting, reason) in [
        ("s1_rhomb_60_0.35_1_rb3s23c3", "only rules of two states"),
        ("s1_rhomb_60_0.35_1_e128x64", "gliders"),
        ("s1_square_8x8_0.35_1", "open square plane"),
        ("s1_rhomb_5000_0.35_1", "room for soups of"),
    ] {
        assert!(gpu.refusal(&setting.parse().unwrap()).unwrap().contains(reason), "{setting}");
        assert_eq!(agreed(&gpu, setting, 0..8, Engine::Auto).on_gpu, 0);
    }
}

const SETTING: &str = "s1_rhomb_60_0.35_1";
/// The first 256 are all checked. The sample of the rest is soup 212,953, a multiple of 16,381.
const SOUPS: Range<u64> = 212_622..212_978;

/// Runs `SOUPS` into a new store with a GPU that must fail. Gives the error and how many were stored, once the CPU has been
/// seen to carry on to the right results.
fn stopped(gpu: &Gpu, mut after_batch: impl FnMut()) -> (String, u64) {
    let (folder, settings) = (tempfile::tempdir().unwrap(), [SETTING.parse::<Setting>().unwrap()]);
    let mut store = Store::open(folder.path().join("study.db")).unwrap();
    let study = Study::new(&settings, SOUPS).with_store(&mut store);
    let failed = study.run(&RunOptions { threads: 1, ..on(gpu) }, |_| {
        after_batch();
        Ok(())
    });
    let stored = store.record(&settings[0]).unwrap().tally.soups;
    let findings = Study::new(&settings, SOUPS).with_store(&mut store).run(&RunOptions::default(), |_| Ok(())).unwrap();
    assert!(findings.records[0].tally == run(SETTING, SOUPS, &RunOptions::default()).unwrap().tally);
    (failed.unwrap_err().to_string(), stored)
}

fn lengthen_life(job: &Job, output: &mut JobOutput, number: u64) {
    for (soup, exit) in job.words.iter().flat_map(|word| &word.soups).zip(&mut output.exits) {
        if let DeviceExit::Settled { lifetime, .. } = exit {
            *lifetime += u32::from(*soup == number);
        }
    }
}

fn is_last_batch(job: &Job) -> bool {
    job.words[0].soups[0] >= SOUPS.start + 256
}

#[test]
fn a_wrong_answer_stops_the_study_before_its_batch_is_stored() {
    let Some(gpu) = fixtures::shared() else { return };
    let caught = |fault, expected: &str, expected_stored: u64| {
        let (error, stored) = stopped(&fixtures::faulty(gpu.clone(), fault), || {});
        assert!(error.contains(expected), "{error}");
        assert_eq!(stored, expected_stored, "{error}");
    };
    caught(|job, output| lengthen_life(job, output, 212_623), "wrong about s1_rhomb_60_0.35_1_n212623", 0);
    caught(|job, output| lengthen_life(job, output, 212_877), "wrong about s1_rhomb_60_0.35_1_n212877", 16);
    caught(|job, output| lengthen_life(job, output, 212_953), "wrong about s1_rhomb_60_0.35_1_n212953", 256);
    let lose_one = |job: &Job, output: &mut JobOutput| {
        if is_last_batch(job) {
            output.objects.pop();
        }
    };
    caught(lose_one, "wrong about the objects in soups 212878 to 212977", 256);
    let count_all_as_one = |_: &Job, output: &mut JobOutput| {
        let count = output.objects.iter().map(|object| object.count).sum();
        output.objects.truncate(1);
        output.objects.iter_mut().for_each(|object| object.count = count);
    };
    caught(count_all_as_one, "wrong about the objects in soups 212626 to 212637", 4);
}

#[test]
fn a_miscount_of_common_objects_is_caught_when_a_batch_is_audited_in_full() {
    let Some(gpu) = fixtures::shared() else { return };
    let miscounting = fixtures::faulty(gpu, |job, output| {
        if job.words[0].depth == 4 && job.words.len() == 10 {
            output.objects.sort_by_key(|object| object.count);
            output.objects.last_mut().unwrap().count -= 1;
            output.objects[0].count += 1;
        }
    });
    // Each run ends with a batch of 320 soups, which is ten words.
    assert!(run(SETTING, 199_000..199_576, &on(&miscounting)).is_ok());
    let error = run(SETTING, 199_600..200_176, &on(&miscounting)).err().unwrap().to_string();
    assert!(error.contains("objects in soups 199856 to 200175") && error.contains("distrust"), "{error}");
}

#[test]
fn a_lost_device_is_an_error_and_the_store_carries_on() {
    let Some((gpu, lose)) = fixtures::losable() else { return };
    let (error, stored) = stopped(&gpu, lose);
    assert!(error.starts_with("the GPU was lost"), "{error}");
    assert!((4..SOUPS.end - SOUPS.start).contains(&stored));
}

#[test]
fn a_device_that_refuses_memory_is_asked_for_less() {
    let Some(gpu) = fixtures::short_of_memory(400_000) else { return };
    assert_eq!(agreed(&gpu, SETTING, 212_000..213_000, Engine::Auto).on_gpu, 1000);
}

#[test]
fn too_little_memory_for_one_word_is_an_error_and_the_store_carries_on() {
    let Some(gpu) = fixtures::short_of_memory(30_000) else { return };
    let (error, stored) = stopped(&gpu, || {});
    assert!(error.starts_with("the GPU has too little free memory"), "{error}");
    assert_eq!(stored, 0);
}

#[test]
fn soups_that_outgrow_the_small_room_are_finished_in_the_full_one() {
    let Some(gpu) = fixtures::shared() else { return };
    static OUTGROWN: AtomicUsize = AtomicUsize::new(0);
    let counting = fixtures::faulty(gpu, |_, output| {
        OUTGROWN
            .fetch_add(output.exits.iter().filter(|&&exit| exit == DeviceExit::Outgrown).count(), Ordering::Relaxed);
    });
    // Some of the first reach the rim, and all of the second leave a large ash.
    for (setting, soups) in [("s1_rhomb_1000_0.35_1", 300), ("s1_rhomb_400_0.35_1_rb3s012345_b", 40)] {
        assert_eq!(agreed(&counting, setting, 300_000..300_000 + soups, Engine::Auto).on_gpu, soups);
        assert!(OUTGROWN.swap(0, Ordering::Relaxed) > 0, "{setting}");
    }
}

/// The soups of some sites are run once, and the device's answers are kept. They are then run again and again on those answers,
/// with all the rest of a study: making each site, checking the device, finishing the soups that come back, and tallying.
///
/// That share of the time bounds the speed of any GPU, and most of it goes in making sites. To see it, run
/// `cargo test --release -p quasilife --lib replayed_answers -- --ignored --nocapture`.
#[test]
#[ignore = "it takes many minutes, and prints the host's share of a soup's time"]
fn replayed_answers_give_the_same_soups() {
    // The CPU runs all of the site before these again, to check the device. A study has one such site in 8 million soups.
    let (checked, replayed, passes) = (188_416..204_800, 204_800..335_872, 62);
    let options = RunOptions { threads: 1, ..on(&fixtures::recording().expect("there is an adapter")) };
    for tiling in ["kite-dart", "rhomb", "hat"] {
        let settings = [format!("s1_{tiling}_1000_0.35_1").parse().unwrap()];
        let run = |passes| {
            let work = [checked.clone()].into_iter().chain(std::iter::repeat_n(replayed.clone(), passes));
            let (mut tally, mut on_gpu) = (Tally::default(), 0);
            let add = |batch: crate::Batch| {
                tally.add(&batch.tally);
                on_gpu += batch.on_gpu;
                Ok(())
            };
            run_soups(&settings, work.map(|soups| (0, soups)), &options, add).unwrap();
            (tally, on_gpu)
        };
        let (recorded, on_gpu) = run(1);
        assert_eq!(run(1), (recorded.clone(), on_gpu));
        let start = cpu_time::ProcessTime::now();
        let soups = run(passes).0.soups() as f64;
        let (microseconds, returned) = (start.elapsed().as_secs_f64() * 1e6 / soups, recorded.soups() - on_gpu);
        println!("{tiling}: {microseconds:.2} µs a soup; {returned} of {} soups came back", recorded.soups());
    }
}
