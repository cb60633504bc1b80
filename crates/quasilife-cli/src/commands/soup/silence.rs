//! Saying why nothing seems to happen, when soups are very slow.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// What to change when soups are too slow.
pub const ADVICE: &str = "To shorten them, lower --max-generations, --max-reach or --tiles.";
/// How long a study may go with no result before the user is told.
pub const PATIENCE: Duration = Duration::from_secs(10);

/// Calls `warn` once, if so long passes with nothing sent to the result. Dropping that ends the watch.
pub fn watch(patience: Duration, warn: impl FnOnce(&str) + Send + 'static) -> Sender<()> {
    let (sender, results) = channel();
    std::thread::spawn(move || {
        let end = std::iter::repeat_with(|| results.recv_timeout(patience)).find_map(Result::err);
        if end == Some(RecvTimeoutError::Timeout) {
            warn(&format!("no result for {} seconds: the soups are still running. {ADVICE}", patience.as_secs()));
        }
    });
    sender
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_silence_is_reported_but_an_end_is_not() {
        let warning = |patience, is_ended: bool| {
            let (sender, warnings) = channel();
            let results = watch(patience, move |warning| sender.send(warning.to_owned()).unwrap());
            let _kept = (!is_ended).then_some(results);
            warnings.recv().ok()
        };
        assert!(warning(Duration::ZERO, false).unwrap().ends_with(ADVICE));
        assert_eq!(warning(Duration::from_secs(1000), true), None);
    }
}
