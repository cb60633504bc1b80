//! Writing a file whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::invalid;
use crate::{Error, Result};

/// A file that takes its name only on [`commit`](Self::commit). Until then, any earlier file of that name is untouched.
/// Creating one shows, before any work is done, whether the path can be written.
#[derive(Debug)]
pub struct WholeFile {
    /// With its links followed.
    pub(crate) path: PathBuf,
    pub(crate) given_path: PathBuf,
    writer: BufWriter<File>,
    /// None for a pipe or a device, which cannot be replaced and is written directly.
    draft: Option<tempfile::TempPath>,
}

impl WholeFile {
    /// Starts a file.
    pub fn create(path: impl AsRef<Path>) -> Result<WholeFile> {
        let path = path.as_ref();
        WholeFile::start(path).map_err(|error| error.in_file(path))
    }

    fn start(path: &Path) -> Result<WholeFile> {
        let (earlier, given_path) = (path.metadata().ok(), path.to_owned());
        if earlier.as_ref().is_some_and(|earlier| !earlier.is_file()) {
            return Ok(WholeFile {
                path: path.into(),
                given_path,
                writer: BufWriter::new(File::create(path)?),
                draft: None,
            });
        }
        // Through a link, it is the file behind it that is replaced.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder =
            path.parent().filter(|folder| folder.is_dir()).ok_or_else(|| invalid!("there is no such folder"))?;
        let draft = tempfile::Builder::new().prefix(".quasilife-").make_in(folder, |name| File::create_new(name))?;
        let (file, draft) = draft.into_parts();
        if let Some(earlier) = earlier {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(WholeFile { path, given_path, writer: BufWriter::new(file), draft: Some(draft) })
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> Result<()> {
        let committed = self.writer.flush().and_then(|()| match self.draft {
            Some(draft) => self.writer.get_ref().sync_all().and_then(|()| Ok(draft.persist(&self.path)?)),
            None => Ok(()),
        });
        committed.map_err(|error| Error::from(error).in_file(self.path))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
