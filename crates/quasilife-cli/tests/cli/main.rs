//! The command, tested through the real binary.

mod catalogue;
mod classroom;
mod collisions;
mod figures;
mod formats;
mod gliders;
#[cfg(feature = "gpu")]
mod gpu;
mod hashlife;
mod maps;
mod mesh_files;
mod motion;
mod multigrids;
mod objects;
mod own_tilings;
mod paths;
mod proofs;
mod rules;
mod run;
mod soup;
mod square;
#[cfg(target_os = "linux")]
mod stopping;
mod store;
mod tiling;

use std::time::Duration;

use serde_json::Value;

/// A folder of its own in which a test runs commands. A command's words are split at spaces.
struct Lab(tempfile::TempDir);

impl Lab {
    fn new() -> Lab {
        Lab(tempfile::tempdir().unwrap())
    }

    fn command(&self, words: &str) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_quasilife"));
        command.current_dir(self.0.path()).args(words.split_whitespace()).timeout(Duration::from_secs(300));
        command
    }

    /// What a command prints when it succeeds.
    fn text(&self, words: &str) -> String {
        String::from_utf8(self.command(words).assert().success().get_output().stdout.clone()).unwrap()
    }

    fn json(&self, words: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{words} --json"))).unwrap()
    }

    /// Asserts that a command fails with status 1, printing nothing but one line that holds `cause`.
    fn refuses(&self, words: &str, cause: &str) {
        let output = self.command(words).assert().code(1).stdout("").get_output().clone();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.lines().count() == 1 && message.contains(cause), "{words}: {message}");
    }

    fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// A web page, without the places at which its ids may break.
    fn page(&self, name: &str) -> String {
        self.read(name).replace("<wbr>", "")
    }
}
