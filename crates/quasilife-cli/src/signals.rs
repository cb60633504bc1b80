//! Ctrl-C, and the signals with which a scheduler or a closing terminal ends a job.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use quasilife::{Interrupt, WholeFile};

/// The status of a job that was interrupted.
pub const INTERRUPTED: u8 = 130;
/// One request often arrives twice: from a shell or a scheduler, and again through the process group.
const ECHO: Duration = Duration::from_millis(500);
/// How long a job that has nothing to save is given to stop by itself. It may be waiting for a pipe, and unable to.
const GRACE: Duration = Duration::from_millis(500);

static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);

/// Lets the job take as long as it needs after a first request, to save and show what it has done.
pub fn wait_for_saving() {
    HAS_WORK_TO_SAVE.store(true, Ordering::Relaxed);
}

/// From now on SIGINT, SIGTERM or SIGHUP raises the interrupt. If the job does not stop, the program is ended: soon, or if
/// there is [work to save](wait_for_saving), on a second request.
pub fn catch(interrupt: Interrupt) -> Result<()> {
    let mut first: Option<Instant> = None;
    let handler = move || {
        interrupt.raise();
        if !HAS_WORK_TO_SAVE.load(Ordering::Relaxed) {
            std::thread::sleep(GRACE);
        } else if first.get_or_insert_with(Instant::now).elapsed() <= ECHO {
            return;
        }
        WholeFile::abandon_all(|| std::process::exit(INTERRUPTED.into()));
    };
    Ok(respecting_nohup(|| ctrlc::set_handler(handler))?)
}

/// From now on a write past `ulimit -f` fails as on a full disk. Its signal would end the program without a word.
#[allow(unsafe_code)]
pub fn ignore_file_size_signal() {
    #[cfg(unix)]
    // SAFETY: to ignore a signal runs no code of ours in a handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Under `nohup` SIGHUP is ignored, and it must stay so when the handlers have been installed.
#[cfg(unix)]
#[allow(unsafe_code)]
fn respecting_nohup<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: to ignore a signal runs no code of ours in a handler.
    let ignore = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    let was_ignored = ignore() == libc::SIG_IGN;
    let installed = install();
    if was_ignored {
        ignore();
    }
    installed
}

#[cfg(not(unix))]
fn respecting_nohup<T>(install: impl FnOnce() -> T) -> T {
    install()
}
