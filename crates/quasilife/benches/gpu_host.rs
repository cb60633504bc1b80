//! The host's share of a soup that runs on a GPU. It needs only an emulated one.
//!
//! ```sh
//! cargo bench -p quasilife --bench gpu_host -- [SETTING [SITES]]
//! ```
//!
//! The soups of some sites are run once, and the device's answers are kept. They are then run again and again on those answers,
//! with all the rest of a study: making each site, checking the device, finishing the soups that come back, and tallying.

use std::iter::{once, repeat_n};

use cpu_time::ProcessTime;
use quasilife::{Gpu, RunOptions, Setting, Tally, run_soups};

/// The soups at a site.
const BLOCK: u64 = 16_384;
/// The first soup of the sites that are replayed. The CPU runs all of the site before them again, to check the device.
const FIRST: u64 = 204_800;
/// About how many soups are timed: as many as a study has for each such site.
const REPLAYED: u64 = 8_000_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let settings: [Setting; 1] = [arguments.next().as_deref().unwrap_or("s1_rhomb_1000_0.35_1").parse()?];
    // A thread keeps its last site, so one alone would never be made again.
    let sites = arguments.next().map_or(Ok(8), |sites| sites.parse::<u64>())?.max(2);
    let mut options = RunOptions::default();
    (options.gpu, options.threads) = (Some(Gpu::recording()?), 1);

    let run = |passes: u64| {
        let work = once(FIRST - BLOCK..FIRST).chain(repeat_n(FIRST..FIRST + sites * BLOCK, passes as usize));
        let (mut tally, mut on_gpu) = (Tally::default(), 0);
        run_soups(&settings, work.map(|soups| (0, soups)), &options, |batch| {
            tally.add(&batch.tally);
            on_gpu += batch.on_gpu;
            Ok(())
        })
        .map(|()| (tally.soups(), on_gpu))
    };
    let (soups, on_gpu) = run(1)?;
    let start = ProcessTime::now();
    let (replayed, _) = run(REPLAYED.div_ceil(sites * BLOCK))?;
    let microseconds = start.elapsed().as_secs_f64() * 1e6 / replayed as f64;
    let (setting, returned) = (&settings[0], soups - on_gpu);
    println!("{setting}: {microseconds:.2} µs of the host's time a soup; {returned} of {soups} soups came back");
    Ok(())
}
