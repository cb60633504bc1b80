//! Reading a user's own catalogue.

use std::io::Read;

use super::reading::{source_of, unpacked};
use crate::error::invalid;
use crate::foreign::foreign_kind;
use crate::{Catalogue, Result, RunOptions};

impl Catalogue {
    /// This catalogue with the entries of a CSV file, gzipped or not. Its first line names its columns, of which only `pattern`
    /// is needed. The result [covers](Self::lacks) every rule.
    ///
    /// ```
    /// let file = "pattern,name\nxp2_7_b36s23,my blinker";
    /// let catalogue = quasilife::Catalogue::shipped().clone().with_file(file.as_bytes(), &Default::default())?;
    /// assert_eq!(catalogue.find("my blinker")[0].rule().to_string(), "B36/S23");
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn with_file(self, source: impl Read, options: &RunOptions) -> Result<Catalogue> {
        let bytes = unpacked(source)?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if let Some(kind) = foreign_kind(&text, &bytes) {
            return Err(invalid!("this is not a catalogue: it is {kind}"));
        }
        if is_damaged {
            return Err(invalid!("its text is not UTF-8; in a spreadsheet, save it as CSV UTF-8"));
        }
        self.with_text(source_of(&text).0, options)
    }

    /// The shipped catalogue, with the entries of the file at a path.
    #[cfg(feature = "files")]
    pub fn load(path: impl AsRef<std::path::Path>, options: &RunOptions) -> Result<Catalogue> {
        let load = || Catalogue::shipped().clone().with_file(std::fs::File::open(&path)?, options);
        load().map_err(|error| error.in_file_if_due(path.as_ref()))
    }
}
