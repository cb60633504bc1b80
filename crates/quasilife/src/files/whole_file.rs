//! Writing a file whole or not at all.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::kept::KeptFile;
use crate::error::invalid;
use crate::{Error, Result};

/// A file that takes its name only on [`commit`](Self::commit). Until then, any earlier file of that name is untouched.
/// Creating one shows, before any work is done, whether the path can be written.
///
/// It never takes the place of a store, nor of a catalogue unless it is one itself. Every failure names the file.
#[derive(Debug)]
pub struct WholeFile {
    /// With its links followed.
    pub(crate) path: PathBuf,
    pub(crate) given_path: PathBuf,
    writer: BufWriter<File>,
    /// None for a pipe or a device, which cannot be replaced and is written directly.
    draft: Option<Draft>,
}

impl WholeFile {
    /// Starts a file.
    pub fn create(path: impl AsRef<Path>) -> Result<WholeFile> {
        let path = path.as_ref();
        WholeFile::start(path).map_err(|error| error.in_file(path))
    }

    /// Starts a file that will not be a catalogue, so that one in its way is refused now, and not after the work.
    pub fn create_for_results(path: impl AsRef<Path>) -> Result<WholeFile> {
        let file = WholeFile::create(path)?;
        match KeptFile::at(&file.path)? {
            Some(kept) => Err(kept.refusal().in_file(&file.given_path)),
            None => Ok(file),
        }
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
        if let Some(kept) = KeptFile::at(&path)?.filter(|&kept| kept != KeptFile::Catalogue) {
            return Err(kept.refusal());
        }
        let folder =
            path.parent().filter(|folder| folder.is_dir()).ok_or_else(|| invalid!("there is no such folder"))?;
        let (file, draft) = Draft::create_in(folder)?;
        if let Some(earlier) = earlier {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(WholeFile { path, given_path, writer: BufWriter::new(file), draft: Some(draft) })
    }

    /// Has something write all of it, and commits it.
    pub fn fill<E: Into<Error>>(mut self, write: impl FnOnce(&mut WholeFile) -> Result<(), E>) -> Result<()> {
        write(&mut self).map_err(E::into)?;
        self.commit()
    }

    /// Puts the finished file in its place.
    pub fn commit(mut self) -> Result<()> {
        self.finish().map_err(|error| error.in_file(self.given_path))
    }

    fn finish(&mut self) -> Result<()> {
        self.writer.flush()?;
        let Some(Draft(draft)) = &self.draft else { return Ok(()) };
        self.writer.get_ref().sync_all()?;
        // What is in its way may have come since it was created.
        match KeptFile::at(&self.path)? {
            Some(KeptFile::Catalogue) if KeptFile::at(draft)? == Some(KeptFile::Catalogue) => {}
            Some(kept) => return Err(kept.refusal()),
            None => {}
        }
        Ok(std::fs::rename(draft, &self.path)?)
    }

    /// Removes what there is of every unfinished file, and then calls a function that ends the program.
    pub fn abandon_all<T>(exit: impl FnOnce() -> T) -> T {
        // While they are locked, no other thread can start one.
        let drafts = Draft::all();
        drafts.iter().for_each(|draft| drop(std::fs::remove_file(draft)));
        exit()
    }

    /// A pipe that its reader has closed is no fault of a file.
    fn named(&self, error: io::Error) -> io::Error {
        match error.kind() {
            io::ErrorKind::BrokenPipe => error,
            kind => io::Error::new(kind, Error::from(error).in_file(&self.given_path)),
        }
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).map_err(|error| self.named(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| self.named(error))
    }
}

/// The path of an unfinished file, which is removed when this is dropped, unless it has been renamed.
#[derive(Debug)]
struct Draft(PathBuf);

impl Draft {
    fn all() -> MutexGuard<'static, BTreeSet<PathBuf>> {
        static DRAFTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn create_in(folder: &Path) -> io::Result<(File, Draft)> {
        let mut drafts = Draft::all();
        let draft = tempfile::Builder::new().prefix(".quasilife-").make_in(folder, |name| File::create_new(name))?;
        let (file, path) = draft.keep()?;
        drafts.insert(path.clone());
        Ok((file, Draft(path)))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
        Draft::all().remove(&self.0);
    }
}
