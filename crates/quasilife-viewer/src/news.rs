//! What a page has yet to be told, besides the state of its board.

use quasilife::{Error, Format};
use serde::Serialize;

/// The most errors that wait for one frame.
const MAX_ERRORS: usize = 8;

#[derive(Default)]
pub(super) struct News {
    /// Whether a frame should be sent.
    pub is_due: bool,
    pub notices: Vec<Notice>,
    pub errors: Vec<Refusal>,
    pub files: Vec<(FileName, Vec<u8>)>,
}

/// What a file will be called.
pub(super) struct FileName {
    /// The pattern's name when the file was asked for.
    pub stem: Option<String>,
    pub format: Format,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Notice {
    text: String,
    /// Whether it tells of a loss that Undo would make good.
    offers_undo: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Refusal {
    text: String,
    field: Option<TextField>,
}

/// A field of the page whose text was refused, and should stay there to be corrected.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum TextField {
    Rule,
    Table,
}

impl News {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.notices.push(Notice { text: text.into(), offers_undo: false });
    }

    pub fn offer_undo(&mut self, text: impl Into<String>) {
        self.notices.push(Notice { text: text.into(), offers_undo: true });
    }

    pub fn report(&mut self, error: Error, field: Option<TextField>) {
        self.is_due = true;
        if !matches!(error, Error::Interrupted) && self.errors.len() < MAX_ERRORS {
            self.errors.push(Refusal { text: error.to_string(), field });
        }
    }

    pub fn deliver(&mut self, name: FileName, bytes: Vec<u8>) {
        self.is_due = true;
        self.files.push((name, bytes));
    }
}
