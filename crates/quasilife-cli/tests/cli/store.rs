use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::Value;

use crate::Lab;

const STUDY: &str = "soup --tiles 60 --density 0.3,0.5 --max-generations 90";

impl Lab {
    fn start(&self, words: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_quasilife"));
        command.current_dir(self.path("")).args(words.split_whitespace());
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// How many soups of its first setting a store holds, if it is there yet.
    fn stored(&self, store: &str) -> u64 {
        let records = quasilife::Store::read(self.path(store)).unwrap_or_default();
        records.first().map_or(0, |record| record.tally().soups())
    }

    fn wait_for_more_than(&self, soups: u64, store: &str) {
        let start = Instant::now();
        while self.stored(store) <= soups {
            assert!(start.elapsed().as_secs() < 120, "{store} does not grow");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

#[test]
fn a_study_that_is_killed_again_and_again_ends_as_if_it_never_was() {
    let lab = Lab::new();
    for round in 0..10 {
        let before = lab.stored("killed.db");
        let mut child = lab.start(&format!("{STUDY} --time 100s --threads 1 --db killed.db"));
        // The kills fall from the making of the file to after the first commit.
        std::thread::sleep(Duration::from_millis([0, 3, 10, 30, 255, 262, 270, 280, 0, 300][round]));
        if round % 4 == 0 && round > 0 {
            lab.wait_for_more_than(before, "killed.db");
        }
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let soups = lab.stored("killed.db") + 500;
    assert!(soups > 500);
    let whole = lab.text(&format!("{STUDY} --soups {soups} --json"));
    assert!(lab.text(&format!("{STUDY} --soups {soups} --json --db killed.db")) == whole);
    assert!(lab.text("report killed.db --json") == whole);
}

#[test]
fn three_shards_merged_in_any_order_report_as_one_run_does() {
    let lab = Lab::new();
    for (name, soups) in [("a", "--soups 77"), ("b", "--first 77 --soups 600"), ("c", "--first 677 --soups 323")] {
        lab.text(&format!("{STUDY} {soups} --db {name}"));
    }
    let inputs = || ["a", "b", "c"].map(|name| std::fs::read(lab.path(name)).unwrap());
    let (before, whole) = (inputs(), lab.text(&format!("{STUDY} --soups 1000 --json")));
    for (output, order) in ["a b c", "a c b", "b a c", "b c a", "c a b", "c b a"].iter().enumerate() {
        lab.text(&format!("merge {order} -o {output}"));
        assert!(lab.text(&format!("report {output} --json")) == whole, "{order}");
    }
    assert!(inputs() == before);
}

#[test]
fn rows_from_a_resumed_store_are_all_there() {
    let lab = Lab::new();
    lab.text(&format!("{STUDY} --soups 100 --db a.db"));
    let rows = lab.text(&format!("{STUDY} --soups 300 --csv -"));
    assert_eq!(lab.text(&format!("{STUDY} --soups 300 --db a.db --csv -")), rows);
    assert_eq!(lab.stored("a.db"), 300);
    lab.refuses(&format!("{STUDY} --soups 900 --db a.db --csv - --time 1h"), "already stored");
}

#[cfg(unix)]
#[test]
fn a_run_turns_a_second_writer_away_and_on_ctrl_c_saves_and_prints_what_there_is() {
    let lab = Lab::new();
    let child = lab.start("soup --tiling rhomb --tiles 60 --soups 1e12 --threads 1 --db a.db --json --csv rows.csv");
    lab.wait_for_more_than(0, "a.db");
    let second = lab.command("soup --soups 1 --db a.db").output().unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8(second.stderr).unwrap().contains("a.db: the store is busy"));
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("Stopped after {} soups", lab.stored("a.db"))));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), lab.json("report a.db"));
    assert!(!lab.path("rows.csv").exists());
}

#[cfg(unix)]
fn send(signals: &str, child: &Child) {
    let script = format!("for name in {signals}; do kill -$name {}; done", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_scheduler_or_a_hang_up_ends_a_run_as_ctrl_c_does_even_if_it_asks_twice() {
    // If the tests run under nohup, the command would inherit its deafness to SIGHUP.
    #[allow(unsafe_code)]
    // SAFETY: the default action runs no code of ours in a handler.
    unsafe {
        libc::signal(libc::SIGHUP, libc::SIG_DFL);
    }
    for signals in ["TERM", "HUP", "TERM TERM"] {
        let lab = Lab::new();
        let child = lab.start("soup --tiling rhomb --tiles 60 --soups 1e12 --threads 1 --db a.db --csv rows.csv");
        lab.wait_for_more_than(0, "a.db");
        send(signals, &child);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("after {} soups", lab.stored("a.db"))));
        assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 1, "{signals}");
    }
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hang_up_does_not_end_a_run() {
    let lab = Lab::new();
    let mut nohup = Command::new("nohup");
    nohup.arg(env!("CARGO_BIN_EXE_quasilife")).args(format!("{STUDY} --soups 1e12 --threads 1 --db a.db").split(' '));
    let mut child = nohup.current_dir(lab.path("")).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    lab.wait_for_more_than(0, "a.db");
    send("HUP", &child);
    std::thread::sleep(Duration::from_secs(2));
    let ended = child.try_wait().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(ended, None);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_file_system_without_locks_is_named_as_the_cause() {
    let lab = Lab::new();
    lab.write("no_locks.c", include_str!("../fixtures/no_locks.c"));
    // Lustre gives the first, and NFS without its lock service the second.
    for errno in ["ENOSYS", "ENOLCK"] {
        let words = format!("-shared -fPIC -DREFUSAL={errno} no_locks.c -o no_locks.so");
        assert!(Command::new("cc").args(words.split(' ')).current_dir(lab.path("")).status().unwrap().success());
        let output =
            lab.command("soup --soups 1 --db a.db").env("LD_PRELOAD", lab.path("no_locks.so")).output().unwrap();
        let told = String::from_utf8(output.stderr).unwrap();
        assert!(told.contains("a.db: this file system has no file locks"), "{errno}: {told}");
    }
}

#[test]
fn a_list_of_new_objects_says_which_soups_it_speaks_for() {
    let lab = Lab::new();
    lab.text("soup --tiling rhomb --tiles 20 --soups 10 --rule HighLife --db a.db");
    let said = lab.text("report a.db --new");
    assert!(said.contains("Nothing was checked") && !said.contains("Every"), "{said}");
    lab.text("soup --tiling rhomb --tiles 20 --soups 5 --db a.db");
    assert!(lab.text("report a.db --new").contains("Only 5 of 15 soups"));
    lab.text("soup --tiling rhomb --tiles 50 --soups 50 --bounded --db b.db");
    assert!(lab.text("report b.db --new").contains("Objects at an edge"));
}

#[test]
fn the_files_of_version_0_1_still_open() {
    let lab = Lab::new();
    lab.write("old.db", include_bytes!("../fixtures/version-0.1.db"));
    lab.write("old.qlife", include_bytes!("../fixtures/version-0.1.qlife"));
    // The store was made by this command with --soups 40.
    let study = "soup --tiles 200 --bounded --max-generations 60";
    assert_eq!(lab.json("report old.db"), lab.json(&format!("{study} --soups 40")));
    assert_eq!(lab.json(&format!("{study} --soups 300 --db old.db")), lab.json(&format!("{study} --soups 300")));
    // A soup's reach counts its whole region, which a pattern file does not have.
    let run = |source: &str| {
        let fate = lab.json(&format!("run {source} --until-stable"));
        ["tiling", "lifetime", "period", "population"].map(|field| fate.get(field).unwrap().clone())
    };
    assert_eq!(run("old.qlife"), run("--soup s1_kite-dart_200_0.35_1_n7"));
}

#[test]
fn the_fates_that_version_0_2_stored_are_shown_with_a_note_and_never_added_to() {
    let lab = Lab::new();
    // The store was made by these two commands.
    let (study, scan) = (
        "soup --tiling square --box 5x5 --rule B38/S238 --soups 100 --gliders",
        "scan --tiling square --rules B38/S238 --seeds 64",
    );
    lab.write("old.db", include_bytes!("../fixtures/version-0.2.db"));
    let before = lab.json("report old.db");
    let old = &before["settings"][0];
    assert_eq!([&old["fates"]["explosive"], &old["max_reach"]], [2, 100_250]);
    assert!(before["notes"].to_string().contains("quasilife 0.2"));

    assert_eq!(lab.json(&format!("{study} --db old.db")), lab.json(study));
    lab.text("merge old.db -o copy.db");
    for store in ["old.db", "copy.db"] {
        let after = lab.json(&format!("report {store}"));
        assert_eq!((&after["settings"][0]["fates"]["explosive"], &after["settings"][1]), (&0.into(), old));
        let held = lab.json(&format!("{scan} --db {store}"));
        assert!(held["fates"]["explosive"] == 1 && held["retired"] == true && held["notes"][0].is_string());
    }
    assert_eq!(lab.json(scan)["fates"]["explosive"], 0);
    let typed = lab.json("report old.db --types");
    assert!(typed["settings"][0]["ash_types"].is_array() && typed["settings"][1]["ash_types"].is_null());
}

#[test]
fn bad_input_gets_one_line_and_harms_no_store() {
    let lab = Lab::new();
    lab.text("soup --soups 10 --tiles 20 --db a.db");
    lab.text("soup --soups 10 --first 5 --tiles 20 --db b.db");
    lab.write("notes.txt", "not a store");
    lab.write("empty.db", "");
    for (words, cause) in [
        ("soup --time 8", "with its unit"),
        ("soup --time -1h", "with its unit"),
        ("soup --time 1h --csv rows.csv", "needs --soups"),
        ("soup --db -", "must be a file"),
        ("soup --db .", "not a quasilife store"),
        ("soup --db missing/a.db", "no such folder"),
        ("soup --db notes.txt", "notes.txt: this is not a quasilife store"),
        ("soup --db a.db --csv ./a.db", "that is the store"),
        ("soup --report page.txt", "ends in .html"),
        ("soup --report missing/page.html", "no such folder"),
        ("soup --report page.html --csv ./page.html", "the same file"),
        ("report a.db -o a.db", "ends in .html"),
        ("report a.db -o page.html --plots notes.txt", "cannot be made a folder"),
        ("catalogue --from notes.txt -o catalogue.csv", "not a quasilife store"),
        ("report missing.db", "missing.db: No such file"),
        ("report empty.db", "empty file"),
        ("merge a.db b.db -o c.db", "soups 5 to 9 of"),
        ("merge a.db notes.txt -o c.db", "notes.txt: this is not"),
        ("merge a.db b.db -o a.db", "never changed"),
    ] {
        lab.refuses(words, cause);
    }
    assert_eq!((lab.stored("a.db"), lab.read("notes.txt").as_str()), (10, "not a store"));
    assert_eq!(std::fs::read_dir(lab.path("")).unwrap().count(), 4);
}

#[test]
fn oscillators_that_the_catalogue_lacks_are_announced_listed_and_taken_in() {
    let lab = Lab::new();
    // Symmetric square soups make large oscillators, and the shipped catalogue has none from such soups.
    let soups = "soup --tiling square --symmetry D8_1 --tiles 401 --soups 3000 --seed 77 --db a.db";
    let output = lab.command(soups).output().unwrap();
    let announced = String::from_utf8(output.stderr).unwrap();
    let listed = lab.json("report a.db --new")["objects"].as_array().unwrap().clone();
    assert!(!listed.is_empty() && announced.lines().count() == listed.len(), "{announced}");
    let (table, entries) = (lab.text("report a.db --new"), lab.json("catalogue --from a.db"));
    lab.text("catalogue --from a.db -o rebuilt.csv");
    let rebuilt = lab.read("rebuilt.csv");
    for object in &listed {
        let [class, soup] = ["class", "soup"].map(|field| object[field].as_str().unwrap());
        assert!(announced.contains(class) && table.contains(class) && object["known"] == false);
        assert!(rebuilt.lines().any(|row| row.contains(class) && row.contains(soup)));
        assert!(entries["objects"].as_array().unwrap().iter().any(|entry| entry["pattern"] == object["pattern"]));
    }
    lab.text("catalogue -o shipped.csv");
    let rows: std::collections::HashSet<_> = rebuilt.lines().collect();
    assert!(lab.read("shipped.csv").lines().all(|row| rows.contains(row)));
}

#[test]
fn a_report_is_one_page_whose_commands_run_and_whose_plots_are_also_files() {
    let lab = Lab::new();
    let means = lab.json(&format!("{STUDY} --soups 600 --db a&b.db --report a&b.html"));
    assert_eq!(lab.text("report a&b.db -o page.html --plots plots"), "");
    let page = lab.page("page.html");
    assert!(page == lab.page("a&b.html") && page.contains("<h1>Soups: a&amp;b</h1>"));
    assert!(page.split("href=\"").skip(1).all(|link| link.starts_with('#') || link.starts_with("data:")));
    assert!(!page.contains("<script") && !page.contains("src="));
    let commands: Vec<_> = page.split("<dd>quasilife ").skip(1).map(|rest| rest.split('<').next().unwrap()).collect();
    for commonest in means["settings"].as_array().unwrap().iter().map(|setting| &setting["objects"][0]["code"]) {
        assert!(commands.iter().any(|command| command.contains(commonest.as_str().unwrap())));
    }
    commands[..2].iter().for_each(|command| drop(lab.text(command)));
    assert!(lab.path("ash.svg").exists() && lab.path("object.gif").exists());

    assert_eq!(std::fs::read_dir(lab.path("plots")).unwrap().count(), 12);
    assert!(page.contains(&BASE64_STANDARD.encode(lab.read("plots/reach-against-density.svg"))));
    let mut rows = csv::Reader::from_path(lab.path("plots/reach-against-density.csv")).unwrap();
    let plotted: Vec<f64> = rows.records().map(|row| row.unwrap()[2].parse().unwrap()).collect();
    let means = means["settings"].as_array().unwrap().iter().map(|setting| setting["reach"]["mean"].as_f64().unwrap());
    assert!(plotted.len() == 4 && plotted.iter().zip(means).all(|(plotted, mean)| (plotted - mean).abs() < 1e-9));
}
