//! What can go wrong.

use std::path::{Path, PathBuf};

/// The result of anything in this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its text is one line, written for the user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value makes no sense.
    #[error("{0}")]
    Invalid(String),
    /// Something makes sense, and quasilife does not do it.
    #[error("{0}")]
    Unsupported(String),
    /// A job is past a stated limit.
    #[error("{0}")]
    Limit(String),
    /// A text breaks its format.
    #[error("line {line}, column {column}: {message}")]
    Parse {
        /// Counted from 1.
        line: usize,
        /// Counted from 1, in characters.
        column: usize,
        /// What was found and what was expected.
        message: String,
    },
    /// A failure that concerns one file.
    #[error("{}: {cause}", printable_path(path))]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// The operating system refused.
    #[error(transparent)]
    Io(std::io::Error),
    /// The job was stopped through its [`Interrupt`](crate::Interrupt).
    #[error("interrupted")]
    Interrupted,
    /// There is no GPU, or it has failed or given a wrong result.
    #[error("{0}")]
    Gpu(String),
}

/// A writer can fail only with an `io::Error`, so one may hold an error of ours, perhaps inside one of the CSV writer's.
impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        match error.downcast::<csv::Error>() {
            Ok(error) if error.is_io_error() => match error.into_kind() {
                csv::ErrorKind::Io(cause) => cause.into(),
                _ => unreachable!("it is a failure of input or output"),
            },
            Ok(error) => Error::Io(error.into()),
            Err(error) => error.downcast().unwrap_or_else(Error::Io),
        }
    }
}

impl Error {
    /// This error, said of a place in a text.
    pub(crate) fn at(self, line: usize, column: usize) -> Error {
        Error::Parse { line, column, message: self.to_string() }
    }

    /// A fault in a JSON text, which is therefore not `what` it should be.
    pub(crate) fn in_json(what: &str, error: &serde_json::Error) -> Error {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        Error::Invalid(printable(&format!("{what}: {cause}"))).at(error.line(), error.column().max(1))
    }

    /// This error, said of a file.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Error {
        Error::File { path: path.into(), cause: Box::new(self) }
    }

    /// This error, said of a file, unless it names one already, or is an interrupt, which concerns none.
    pub(crate) fn in_file_if_due(self, path: &Path) -> Error {
        match self {
            Error::File { .. } | Error::Interrupted => self,
            _ => self.in_file(path),
        }
    }

    /// Whether another program is using what was needed, so that a later try may work.
    pub(crate) fn is_busy(&self) -> bool {
        match self {
            Error::File { cause, .. } => cause.is_busy(),
            Error::Io(cause) => cause.kind() == std::io::ErrorKind::ResourceBusy,
            _ => false,
        }
    }
}

/// An [`Error::Invalid`], from the arguments of `format!`.
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;

/// A number, unless it is outside its range. `what` begins the message.
pub(crate) fn in_range(what: &str, value: u64, [least, most]: [u64; 2]) -> Result<u64> {
    let refusal = || Error::Limit(format!("{what} must be from {least} to {most}, not {value}"));
    Some(value).filter(|value| (least..=most).contains(value)).ok_or_else(refusal)
}

/// A user's text as a message shows it: in quotes, on one line and of modest length.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// A text with its control characters spelled out, so that it stays on one line and cannot command a terminal.
///
/// ```
/// assert_eq!(quasilife::printable("a\x1b[2J\n.rle"), r"a\u{1b}[2J\n.rle");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_debug());
        } else {
            shown.push(character);
        }
    }
    shown
}

pub(crate) fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy())
}
