//! When the next generations are due.

use std::time::Duration;

use web_time::Instant;

/// A run that has fallen further behind than this does not hurry to catch up.
const MAX_LAG: Duration = Duration::from_millis(100);

pub(super) struct Clock {
    /// Generations a second. None is flat out.
    rate: Option<f64>,
    /// When the next generation is due. None while paused.
    next: Option<Instant>,
}

impl Clock {
    pub fn paused(rate: f64) -> Clock {
        Clock { rate: Some(rate), next: None }
    }

    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    pub fn set_rate(&mut self, rate: Option<f64>, now: Instant) {
        self.rate = rate.map(|rate| rate.clamp(1.0, 1e6));
        self.next = self.next.map(|next| next.min(now + self.interval()));
    }

    fn interval(&self) -> Duration {
        self.rate.map_or(Duration::ZERO, |rate| Duration::from_secs_f64(1.0 / rate))
    }

    pub fn play(&mut self, first: Instant) {
        self.next = Some(first);
    }

    pub fn pause(&mut self) {
        self.next = None;
    }

    pub fn is_playing(&self) -> bool {
        self.next.is_some()
    }

    /// How long it is until a generation is due, if one will be.
    pub fn wait(&self, now: Instant) -> Option<Duration> {
        self.next.map(|next| next.saturating_duration_since(now))
    }

    /// How many generations have come due since this was last asked.
    pub fn take_due(&mut self, now: Instant) -> u64 {
        let Some(late) = self.next.and_then(|next| now.checked_duration_since(next)) else { return 0 };
        let Some(rate) = self.rate else { return u64::MAX };
        let late = late.min(MAX_LAG);
        let due = 1 + (late.as_secs_f64() * rate) as u32;
        self.next = Some(now + (self.interval() * due).saturating_sub(late));
        due.into()
    }
}
