//! Commands that are stopped from outside: by a signal, a full disk or a cap on memory.

use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use crate::Lab;

impl Lab {
    /// Runs a command through a shell, after setting a limit such as `-f 1`.
    fn under_ulimit(&self, limit: &str, words: &str) -> Output {
        let script = format!("ulimit {limit} && exec \"$0\" {words}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_quasilife")]).current_dir(self.path("")).output().unwrap()
    }

    fn has_draft(&self) -> bool {
        let mut files = std::fs::read_dir(self.path("")).unwrap();
        files.any(|file| file.unwrap().file_name().to_string_lossy().starts_with(".quasilife-"))
    }
}

fn last_message(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().into()
}

#[test]
fn a_full_disk_is_said_of_the_file_that_it_has_no_room_for() {
    let lab = Lab::new();
    lab.text("soup --soups 300 --tiles 60 --db s.db");
    for (words, name) in [
        ("soup --soups 500 --tiles 20 --csv", "a.csv"),
        ("soup --soups 10 --tiles 20 --csv", "a.csv"),
        ("report s.db --series-generations 900 --series", "a.csv"),
        ("report s.db -o", "a.html"),
        ("run --object blinker --generations 2000 --series", "a.csv"),
        ("run --object glider --generations 4000 --trace", "a.csv"),
        ("run --object glider --generations 4000 --trace", "a.json"),
        ("run --object glider -o", "a.gif"),
        ("tiling -o", "a.json"),
        ("tiling --types -o", "a.svg"),
        ("catalogue -o", "a.csv"),
        ("catalogue bat -o", "a.html"),
    ] {
        let output = lab.under_ulimit("-f 1", &format!("{words} {name}"));
        assert_eq!(last_message(&output), format!("error: {name}: File too large (os error 27)"), "{words}");
        assert!(output.status.code() == Some(1) && !lab.path(name).exists() && !lab.has_draft(), "{words}");
    }
    for words in ["report s.db", "report s.db --json", "soup --soups 500 --tiles 20 --csv -", "tiling --format svg"] {
        let message = last_message(&lab.under_ulimit("-f 1", &format!("{words} > /dev/full")));
        assert!(message.starts_with("error: standard output: No space left"), "{words}: {message}");
    }
}

#[test]
fn a_series_that_cannot_fit_in_memory_is_refused_and_the_study_is_still_shown() {
    let words = "soup --tiling square --box 4x4 --density 0.1..0.9:0.05 --soups 2 --threads 1 --series s.csv";
    let output = Lab::new().under_ulimit("-v 2000000", &format!("{words} --series-generations 1e7"));
    assert!(last_message(&output).contains("not enough memory for 170000017 generations"), "{output:?}");
    assert!(output.status.code() == Some(1) && !output.stdout.is_empty());
}

#[test]
fn a_command_that_cannot_stop_by_itself_is_ended_and_leaves_no_draft() {
    let lab = Lab::new();
    // It waits for ever to open a pipe that has no reader.
    assert!(Command::new("mkfifo").arg(lab.path("pipe.csv")).status().unwrap().success());
    let mut command = Command::new(env!("CARGO_BIN_EXE_quasilife"));
    command.args("run --object glider -o a.rle --trace pipe.csv".split(' '));
    let (mut child, start) = (command.current_dir(lab.path("")).stderr(Stdio::null()).spawn().unwrap(), Instant::now());
    while !lab.has_draft() {
        assert!(start.elapsed().as_secs() < 120, "the output is not started");
        std::thread::sleep(Duration::from_millis(20));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(!lab.has_draft() && !lab.path("a.rle").exists());
}
