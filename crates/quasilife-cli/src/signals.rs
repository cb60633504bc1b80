//! Ctrl-C, and the signals with which a scheduler or a closing terminal ends a job.

use std::time::{Duration, Instant};

use anyhow::Result;
use quasilife::Interrupt;

/// The status of a job that was interrupted.
pub const INTERRUPTED: u8 = 130;
/// One request often arrives twice: from a shell or a scheduler, and again through the process group.
const ECHO: Duration = Duration::from_millis(500);

/// From now on SIGINT, SIGTERM or SIGHUP raises the interrupt, and a second request ends the program.
pub fn catch(interrupt: Interrupt) -> Result<()> {
    let mut first: Option<Instant> = None;
    let handler = move || {
        interrupt.raise();
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(INTERRUPTED.into());
        }
    };
    Ok(respecting_nohup(|| ctrlc::set_handler(handler))?)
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
