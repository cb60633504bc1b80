use super::*;
use crate::{Pattern, Site};

fn with_file(text: &str) -> Result<Catalogue> {
    Catalogue::shipped().clone().with_file(text.as_bytes(), &RunOptions::default())
}

fn written(catalogue: &Catalogue) -> String {
    let mut bytes = Vec::new();
    catalogue.write_csv(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn objects_in(pattern: &Pattern) -> Vec<Object> {
    let (limits, options) = (crate::Limits::for_tiles(1000), RunOptions::default());
    let finds = pattern.settle(limits, &options).unwrap().inventory(&options).unwrap().finds;
    finds.into_iter().map(|find| find.object).collect()
}

#[test]
fn the_shipped_file_is_as_the_catalogue_writes_it() {
    assert!(written(Catalogue::shipped()) == include_str!("../catalogue.csv"));
}

#[test]
fn the_published_names_have_their_codes() {
    for (name, code) in [
        ("The Bat", "kd-p4-14-6"),
        ("pirate", "r-p4-17-10"),
        ("juggler", "r-p5-14-7"),
        ("fireworks", "r-p12-33-6"),
        ("glider", "xq4_153"),
        ("long-boat", "xs7_25ac"),
    ] {
        let codes: Vec<_> = Catalogue::shipped().find(name).iter().map(|entry| entry.object.code()).collect();
        assert_eq!(codes, [code]);
    }
}

#[test]
fn a_shape_has_no_name_under_another_rule() {
    let [life, high_life] = ["xp2_7", "xp2_7_b36s23"].map(|word| word.parse::<Object>().unwrap());
    let catalogue = Catalogue::shipped();
    assert_eq!([&life, &high_life].map(|object| catalogue.name(object)), [Some("blinker".into()), None]);
    assert!(!catalogue.knows(&high_life) && !catalogue.lacks(&high_life) && Catalogue::default().lacks(&life));
}

#[test]
fn a_variant_is_built_from_its_form_alone() {
    let variants = Catalogue::shipped()
        .entries()
        .into_iter()
        .flat_map(|entry| entry.variants().into_iter().skip(1).map(move |variant| (entry, variant)));
    let sample: Vec<_> = variants.step_by(197).collect();
    assert!(sample.len() > 20);
    for (entry, Variant { form, .. }) in sample {
        let found = Catalogue::shipped().find(&form.to_uppercase());
        assert!(found.contains(&entry));
        if found.len() == 1 {
            let pattern = Pattern::from_object(&form, None, None, Site::default(), &RunOptions::default()).unwrap();
            assert_eq!(objects_in(&pattern), [entry.variant(&form).unwrap()]);
        }
    }
}

#[test]
fn what_meant_one_entry_of_the_first_edition_still_does() {
    let catalogue = Catalogue::shipped();
    let first: Vec<_> = catalogue.entries.values().filter(|entry| entry.edition == 1).collect();
    let mut meanings = BTreeMap::<_, Vec<_>>::new();
    for &entry in &first {
        for text in [entry.object.code(), entry.object.class(), entry.object.form()] {
            meanings.entry(text).or_default().push(entry);
        }
    }
    assert_eq!(first.len(), 1405);
    for (text, entries) in meanings.into_iter().filter(|(_, entries)| entries.len() == 1) {
        assert_eq!(catalogue.meant_by(text, None), entries, "{text}");
    }
}

#[test]
fn a_users_file_gives_the_same_however_it_was_saved() {
    let clean = with_file("pattern,name\nxp2_7_b36s23,Zoë's blinker\nxs4_33_b36s23,\n").unwrap();
    assert_eq!(clean.clone().without_shipped().entries().len(), 2);
    for text in [
        "\u{feff}pattern,name\r\nxp2_7_b36s23,\"Zoë's blinker\"\r\nxs4_33_b36s23,\r\n,\r\n",
        "\n Name ; Pattern;\nZoë's blinker; XP2_7_B36S23 ;\n\n;xs4_33_b36s23",
        "pattern\tname\rxp2_7_b36s23\tZoë's blinker\rxs4_33_b36s23\r",
        &written(&clean),
        &written(&clean.clone().without_shipped()),
    ] {
        assert!(with_file(text).unwrap().entries == clean.entries, "{text:.200}");
    }
}

#[test]
fn a_file_in_the_columns_of_the_first_release_opens() {
    let file = "pattern,class,form,changes,rotor,trivial,soup,name
kd-p4-14-6_f1amwdass1x8zy_t174464626081,c18tddr6v3qkfb,,24,12,0,,";
    assert!(with_file(file).unwrap().entries == Catalogue::shipped().entries);
    let alone = Catalogue::default().with_text(file, &RunOptions::default()).unwrap();
    assert_eq!(alone.entries()[0].rotor_class(), Catalogue::shipped().find("bat")[0].rotor_class());
}

#[test]
fn a_users_file_names_objects_and_covers_every_rule() {
    let catalogue = with_file("pattern,name\nxp2_7_b36s23,=blinker\nxs4_33_b36s23,block").unwrap();
    let place = |text| catalogue.place(text, None, None, Site::default(), &RunOptions::default());
    assert_eq!([place("=blinker"), place("xp2_7")].map(|own| own.unwrap().rule().to_string()), ["B36/S23", "B3/S23"]);
    assert!(place("block").unwrap_err().to_string().ends_with("ambiguous; choose from xs4_33, xs4_33_b36s23"));
    let [blinker, toad] = ["xp2_7_b36s23", "xp2_7e_b36s23"].map(|word| word.parse::<Object>().unwrap());
    assert!(catalogue.knows(&blinker) && catalogue.lacks(&toad) && !Catalogue::shipped().lacks(&toad));

    let text = written(&catalogue.clone().without_shipped());
    assert!(text.contains(",'=blinker,") && with_file(&text).unwrap().entries == catalogue.entries);
}

#[test]
fn a_faulty_file_is_refused_with_its_line_and_the_cause() {
    for (text, cause) in [
        ("xp2_7,blinker", "line 1: a catalogue is a CSV file whose first line names its columns"),
        ("pattern,seen,seen\nxp2_7,a,b", "line 1: two columns have the title \"seen\""),
        ("pattern,name\r\nxp2_7,a\r\nxs3_7,b\r\n", "line 3: "),
        ("pattern,notes\r\n\r\nxp2_7,\"a\r\nb\"\r\n\r\nxs3_7,b", "line 6: "),
        ("pattern,name\rxp2_7,a\rxs3_7,b", "line 3: "),
        ("pattern,name\nxp2_7,a,b", "line 2: \"b\" is in no column"),
        ("pattern,name\nxp2_7,a\nxs3_7,b", "line 3: \"xs3_7\" is not an object of period 1"),
        ("pattern,count\nxp2_7,many", "line 2: found \"many\" in the column count"),
        ("pattern,name\nxp2_7,kd-p4-14-6", "would be taken for a code"),
        ("pattern,class\nxp2_7,$(rm)", "line 2: \"$(rm)\" is no class"),
        ("pattern,soup\nxp2_7,s1;rm", "is not the id of a soup"),
        ("pattern,name\nxp2_7,a\nxp2_7,b", "\"a\" and \"b\" are of one class"),
        ("pattern,name\nxp2_7,\"a\nb\"", "a name must be one line"),
        ("pattern,variants\nkd-p4-14-6_f1amwdass1x8zy_t174464626081,f1_x:1", "where a variant should be"),
    ] {
        let message = with_file(text).map(drop).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_users_name_and_notes_are_kept_beside_a_published_name() {
    let catalogue = with_file("pattern,name,notes\nxp2_7,flasher,\"-2, or so\"").unwrap();
    assert!(catalogue.find("blinker") == catalogue.find("flasher") && catalogue.find("flasher").len() == 1);
    assert!(written(&catalogue.without_shipped()).contains(",flasher,\"'-2, or so\","));
}

#[test]
fn a_users_own_columns_are_kept_as_text() {
    let file = "Found, on;pattern;=score;spare\r\nMonday;xp2_7_b36s23;-1;\r\n;xs4_33_b36s23;2;\r\n";
    let own = with_file(file).unwrap().with_file(&b"pattern,by\nxp2_7_b36s23,Ada"[..], &RunOptions::default()).unwrap();
    let text = written(&own.clone().without_shipped());
    let endings = [",variants,\"Found, on\",'=score,spare,by", ",,2,,", ",Monday,'-1,,Ada"];
    assert!(text.lines().count() == 3 && text.lines().zip(endings).all(|(line, end)| line.ends_with(end)), "{text}");
    assert_eq!(written(&with_file(&text).unwrap().without_shipped()), text);
}

#[test]
fn the_longest_periods_on_rhombs_are_left_by_their_soups() {
    for code in ["r-p35-38-15", "r-p36-136-26"] {
        let entry = Catalogue::shipped().find(code)[0];
        let soup: crate::Soup = entry.soup().unwrap().parse().unwrap();
        assert!(objects_in(&soup.pattern().unwrap()).contains(entry.object()), "{code}");
    }
}
