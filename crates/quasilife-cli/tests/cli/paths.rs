use crate::Lab;

#[test]
fn no_output_takes_the_place_of_an_input_or_of_another_output() {
    let lab = Lab::new();
    lab.write("w.rule", "* n1=3 -> 1\n1 n1=2 -> 1");
    lab.text("run --object glider -o p.json");
    lab.text("soup --soups 9 --tiles 20 --db s.csv");
    lab.text("identify p.json -o objects");
    let object = std::fs::read_dir(lab.path("objects")).unwrap().next().unwrap().unwrap().file_name();
    let files = || ["w.rule", "p.json", "s.csv"].map(|name| std::fs::read(lab.path(name)).unwrap());
    let before = files();
    for (words, cause) in [
        ("run p.json --trace p.json", "that is the pattern"),
        ("run p.json -o objects/../p.json --format png", "that is the pattern"),
        ("run p.json --trace p.svg -o ./p.svg", "that is a trace"),
        ("run p.json --trace t.csv --trace t.csv", "that is a trace"),
        ("run p.json --rule w.rule:T9,9 -o w.rule --format rle", "that is the rule"),
        ("soup --rule B3/S23,w.rule --csv w.rule", "that is the rule"),
        ("soup --db new.db --csv new.db", "that is the store"),
        ("soup --db new.db --csv new.db-lock", "that is the store's lock"),
        ("catalogue --from s.csv -o s.csv", "that is the store"),
        ("report s.csv -o a.html --plots a.html", "that is the report"),
        (&format!("identify objects/{} -o objects", object.display()), "that is the pattern"),
    ] {
        lab.refuses(words, cause);
    }
    #[cfg(unix)]
    for (link, target, words) in [("a.json", "p.json", "run p.json --trace a.json"), ("b", "c", "soup --db c --csv b")]
    {
        std::os::unix::fs::symlink(target, lab.path(link)).unwrap();
        lab.refuses(words, "cannot be the same file");
        std::fs::remove_file(lab.path(link)).unwrap();
    }
    assert!(files() == before && std::fs::read_dir(lab.path("")).unwrap().count() == 4);
}

#[test]
fn a_pattern_that_is_joined_is_not_replaced() {
    let lab = Lab::new();
    lab.text("run --object block -o a.qlife");
    lab.text("run --object block --at 9,9 -o b.qlife");
    lab.refuses("run a.qlife --join b.qlife -o b.qlife", "that is the pattern");
    lab.text("run a.qlife --join b.qlife -o a.qlife");
    assert_eq!(["a", "b"].map(|name| lab.json(&format!("run {name}.qlife"))["population"].clone()), [8, 4]);
}

#[test]
fn no_output_takes_the_place_of_a_store_or_a_catalogue_that_its_command_does_not_know_of() {
    let lab = Lab::new();
    lab.text("soup --soups 9 --tiles 20 --db s.db");
    let store = std::fs::read(lab.path("s.db")).unwrap();
    let utf_16: Vec<_> = "\u{feff}Name;Pattern\r\nb;xp2_7".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::create_dir(lab.path("plots")).unwrap();
    for (content, cause) in
        [(&store[..], "the store"), (b"pattern,name\nxp2_7,b", "a catalogue"), (&utf_16, "a catalogue")]
    {
        for (words, name) in [
            ("soup --soups 1e12 --csv", "x.csv"),
            ("soup --soups 1e12 --series", "x.csv"),
            ("soup --soups 1e12 --report", "x.html"),
            ("report s.db --series", "x.csv"),
            ("report s.db -o", "x.html"),
            ("scan --evolve --report", "x.html"),
            ("run --object glider --format rle -o", "x.db"),
            ("run --object glider --series", "x.csv"),
            ("run --object glider --trace", "x.csv"),
            ("tiling -o", "x.svg"),
            ("construct chain -o", "x.qlife"),
            ("catalogue block -o", "x.html"),
            ("report s.db --plots plots", "plots/periods.csv"),
        ] {
            lab.write(name, content);
            let argument = if name.contains('/') { "" } else { name };
            lab.refuses(&format!("{words} {argument}"), &format!("that is {cause}"));
            assert_eq!(std::fs::read(lab.path(name)).unwrap(), content, "{words}");
        }
    }
    lab.refuses("soup --csv s.db-journal", "the store beside it");
    lab.write("x-lock", &store);
    lab.refuses("soup --db x", "x-lock: that would be lost");
}

#[test]
fn a_store_that_is_made_while_a_file_is_written_is_kept() {
    let lab = Lab::new();
    let file = quasilife::WholeFile::create(lab.path("late")).unwrap();
    lab.text("soup --soups 9 --tiles 20 --db late");
    assert!(file.commit().unwrap_err().to_string().contains("that is the store"));
    assert_eq!(lab.json("report late")["settings"][0]["soups"], 9);
}

#[test]
fn a_pattern_may_be_replaced_by_its_own_later_generation() {
    let lab = Lab::new();
    lab.write("a.rle", "3o!");
    lab.text("run a.rle --generations 3 -o a.rle");
    assert_eq!(lab.json("run a.rle")["generation"], 3);
}

#[test]
fn a_rule_file_is_read_even_if_a_well_known_rule_has_its_name() {
    let lab = Lab::new();
    assert_eq!(lab.json("run --object block --rule maze")["rule"], "B3/S12345");
    lab.write("maze", "1 -> 1");
    assert_eq!(lab.json("run --object block --rule maze")["rule"], "t2.1to1");
}

#[cfg(unix)]
#[test]
fn control_characters_in_a_name_do_not_reach_the_terminal() {
    const NAME: &str = "a\u{1b}]0;b\u{7}\u{9b}.rle";
    let lab = Lab::new();
    lab.write(NAME, "x = 9, y = 9\no");
    for words in ["run NAME", "run NAME.absent", "run NAME NAME", "report NAME", "identify NAME -o NAME"] {
        let output = lab.command(&words.replace("NAME", NAME)).env("CLICOLOR_FORCE", "1").output().unwrap();
        let told = String::from_utf8(output.stderr).unwrap();
        assert!(!told.is_empty() && !told.replace('\n', "").contains(char::is_control), "{words}: {told:?}");
    }
}
