//! Making sure that a job's outputs overwrite neither its inputs nor each other.

use std::path::{Path, PathBuf};

use super::kept::{JOURNAL_SUFFIX, KeptFile, LOCK_SUFFIX};
use crate::Result;
use crate::error::invalid;

/// The files that one job reads and writes. Each is given with its role, in words for an error.
///
/// ```
/// let mut paths = quasilife::Paths::default();
/// paths.reads("the pattern", "glider.json");
/// assert!(paths.writes("the trace", "path.svg").is_ok());
/// assert!(paths.writes("the picture", "./path.svg").is_err());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Paths(Vec<(String, PathBuf)>);

impl Paths {
    /// Notes an input. Inputs come before outputs.
    pub fn reads(&mut self, role: &str, path: impl AsRef<Path>) {
        self.0.push((role.into(), path.as_ref().into()));
    }

    /// Notes the file that a rule's text names, if it names one. A grid may follow the name, after the last colon.
    pub fn reads_rule(&mut self, text: &str) {
        for name in [text, text.rsplit_once(':').map_or(text, |(name, _grid)| name).trim()] {
            if Path::new(name).is_file() {
                self.reads("the rule", name);
            }
        }
    }

    /// Notes the file that a tiling's text names, if it names one.
    pub fn reads_tiling(&mut self, text: &str) {
        if Path::new(text).is_file() {
            self.reads("the tiling", text);
        }
    }

    /// Notes a store that is only read, with the files that stand beside it while another job writes to it.
    pub fn reads_store(&mut self, path: impl AsRef<Path>) {
        for (role, file) in files_of_store(path.as_ref()) {
            self.reads(role, file);
        }
    }

    /// Notes an output, unless it is a file that has been noted already.
    pub fn writes(&mut self, role: &str, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.check(role, path)?;
        self.0.push((role.into(), path.into()));
        Ok(())
    }

    /// Notes a store as an output, with its journal and its lock.
    pub fn writes_store(&mut self, path: impl AsRef<Path>) -> Result<()> {
        let files = files_of_store(path.as_ref());
        files.iter().try_for_each(|(role, file)| self.writes(role, file))?;
        // The journal and the lock are deleted after use.
        for (role, file) in &files[1..] {
            if matches!(KeptFile::by_content(file), Ok(Some(_))) {
                return Err(invalid!("that would be lost, since {role} takes its name; rename it").in_file(file));
            }
        }
        Ok(())
    }

    /// Fails if an output is a file that has been noted, and does not note it. It is for the many files of a folder.
    pub fn check(&self, role: &str, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match self.0.iter().find(|(_, earlier)| is_same_file(earlier, path)) {
            Some((earlier, _)) => {
                Err(invalid!("that is {earlier}, so {role} cannot be the same file; name different files")
                    .in_file(path))
            }
            None => Ok(()),
        }
    }
}

fn files_of_store(store: &Path) -> [(&'static str, PathBuf); 3] {
    let beside = |suffix: &str| {
        let mut name = place(store).into_os_string();
        name.push(suffix);
        name.into()
    };
    [
        ("the store", store.into()),
        ("the store's journal", beside(JOURNAL_SUFFIX)),
        ("the store's lock", beside(LOCK_SUFFIX)),
    ]
}

/// Whether two paths lead to one file, which need not exist yet. A device or a pipe can be shared, so it does not count.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    match (a.metadata(), b.metadata()) {
        (Ok(first), Ok(second)) => {
            first.is_file() && second.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
        }
        _ => place(a) == place(b),
    }
}

/// A path with its links followed, even those that lead to no file yet.
fn place(path: &Path) -> PathBuf {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path.pop();
        path.push(target);
    }
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => folder.canonicalize().unwrap_or_else(|_| folder.into()).join(name),
        _ => path,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_rule_file_is_an_input_though_its_path_has_a_colon() {
        let folder = tempfile::tempdir().unwrap();
        let rule = folder.path().join("C:x.rule");
        std::fs::write(&rule, "1 -> 1").unwrap();
        for grid in ["", ":T30,20"] {
            let mut paths = Paths::default();
            paths.reads_rule(&format!("{}{grid}", rule.display()));
            assert!(paths.writes("the output", &rule).unwrap_err().to_string().contains("that is the rule"));
        }
    }
}
