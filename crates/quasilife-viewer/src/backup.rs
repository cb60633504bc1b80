//! The copies that a page keeps, so that its work outlasts a reload or a lost connection.
//!
//! It is given the pattern after each edit, which is the *start*, and knows the age. So that coming back never takes long, it is
//! also given a *later* pattern now and then. Both are *packed*: a file, gzipped, in the Base64 of URLs.

use std::io::Write;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::write::GzEncoder;
use quasilife::{Error, Format, Pattern, Result, WriteOptions};
use serde::Serialize;
use web_time::Instant;

use crate::link::{LinkKind, link_to};
use crate::live::weight;
use crate::order::MAX_BODY_BYTES;
use crate::timeline::{SavedTimeline, Timeline};
use crate::{Board, Goal};

/// A heavier pattern is not given to the page: a million tiles, or two million blocks of cells.
const MAX_WEIGHT: usize = 4_000_000;
/// A larger pattern of the square grid is written as a tree.
const MAX_LISTED_CELLS: u64 = 100_000;
/// A later pattern is sent after so much running, or after so many times as long as the last one took to pack.
const WORK_BETWEEN: Duration = Duration::from_secs(2);
const WORK_FOR_EACH_PACKING: u32 = 50;

/// What the page lacks.
#[derive(Default)]
pub(super) struct BackupSchedule {
    lacks_start: bool,
    /// The running that is left before a later pattern is due.
    work_left: Duration,
}

#[derive(Serialize)]
pub(super) struct StartBackup {
    /// Empty if the pattern is too large.
    packed: String,
    extension: String,
    /// None if the pattern is too large for one.
    link: Option<(LinkKind, String)>,
}

#[derive(Serialize)]
pub(super) struct LaterBackup {
    packed: String,
    age: u64,
}

impl BackupSchedule {
    pub fn note_edit(&mut self) {
        self.lacks_start = true;
    }

    pub fn note_work(&mut self, time: Duration) {
        self.work_left = self.work_left.saturating_sub(time);
    }
}

/// A file that holds all of a pattern, and its format.
pub(super) fn file_of(pattern: &Pattern) -> Result<(Format, Vec<u8>)> {
    let is_large_tree = pattern.tree().is_some() && pattern.population() > MAX_LISTED_CELLS.into();
    let format =
        if is_large_tree && Format::Macrocell.check(pattern).is_ok() { Format::Macrocell } else { Format::Qlife };
    let mut bytes = Vec::new();
    pattern.write(format, &WriteOptions::default(), &mut bytes)?;
    Ok((format, bytes))
}

/// None if the pattern is too large.
fn pack(pattern: &Pattern) -> Option<(Format, String)> {
    if weight(pattern) > MAX_WEIGHT {
        return None;
    }
    let ((format, file), mut gzip) = (file_of(pattern).ok()?, GzEncoder::new(Vec::new(), Compression::default()));
    gzip.write_all(&file).ok()?;
    Some((format, URL_SAFE_NO_PAD.encode(gzip.finish().ok()?))).filter(|(_, packed)| packed.len() < MAX_BODY_BYTES / 2)
}

/// The gzipped file in a packed pattern.
pub(super) fn gzip_in(packed: &[u8]) -> Result<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(packed).map_err(|_| Error::Invalid("its tiles are damaged or cut short".into()))
}

fn saved_timeline(backups: &[u8], later: Option<u64>) -> Result<SavedTimeline> {
    let mut patterns = backups.split(|&byte| byte == b'\n').map(|packed| Pattern::read(&gzip_in(packed)?[..]));
    let start = patterns.next().expect("splitting gives at least one part")?;
    Ok(match later.zip(patterns.next().transpose()?) {
        Some((age, now)) => SavedTimeline { start, age, now, word: None },
        None => SavedTimeline { now: start.clone(), start, age: 0, word: None },
    })
}

impl Board {
    /// The start, if the page lacks it. A stroke is let finish first.
    pub(super) fn start_backup(&mut self) -> Result<Option<StartBackup>> {
        if !self.backups.lacks_start || self.stroke.is_some() {
            return Ok(None);
        }
        // A run that Undo has brought back may be long.
        let work_left = if self.timeline.age == 0 { WORK_BETWEEN } else { Duration::ZERO };
        self.backups = BackupSchedule { lacks_start: false, work_left };
        let word = self.timeline.word.clone();
        let start = self.timeline.start()?;
        let (format, packed) = pack(start).unwrap_or((Format::Qlife, String::new()));
        let link = link_to(start, word, (format == Format::Qlife).then_some(&packed));
        Ok(Some(StartBackup { packed, extension: format!("{format}.gz"), link }))
    }

    /// The present, if it would take long to reach from what the page has.
    pub(super) fn later_backup(&mut self) -> Result<Option<LaterBackup>> {
        if self.backups.lacks_start || !self.backups.work_left.is_zero() || self.timeline.age == 0 {
            return Ok(None);
        }
        let began = Instant::now();
        let packed = pack(&self.timeline.run.pattern()?);
        self.backups.work_left = WORK_BETWEEN.max(WORK_FOR_EACH_PACKING * began.elapsed());
        Ok(packed.map(|(_, packed)| LaterBackup { packed, age: self.timeline.age }))
    }

    pub(super) fn resume(&mut self, backups: &[u8], later: Option<u64>, age: u64) -> Result<()> {
        match saved_timeline(backups, later).and_then(|saved| Timeline::resume(&saved)) {
            Ok(timeline) => self.switch_to(timeline),
            Err(error) => {
                self.begin()?;
                return Err(Error::Invalid(format!("the last pattern could not be taken up: {error}")));
            }
        }
        self.backups = BackupSchedule { lacks_start: false, work_left: WORK_BETWEEN };
        self.run_up_to(Goal { age, fits: false });
        Ok(())
    }
}
