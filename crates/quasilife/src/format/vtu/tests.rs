use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::{Format, Frame, Pattern, ReadOptions, Region, Rule, RunOptions, TileKind, Tiling, World, WriteOptions};

/// Two triangles and a square, with the given element before them and array of states.
fn file(extra: &str, states: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<VTKFile type="UnstructuredGrid" byte_order="LittleEndian" compressor="vtkZLibDataCompressor">
{extra}
<UnstructuredGrid><Piece NumberOfPoints="6" NumberOfCells="3">
<CellData>
 {states}
</CellData>
<Points><DataArray NumberOfComponents="3" format="ascii">0 0 0 1 0 0 1 1 0 0 1 0 2 0 0 2 1 0</DataArray></Points>
<Cells><DataArray Name="connectivity" format="ascii">0 1 2 0 2 3 1 4 5 2</DataArray>
<DataArray Name="offsets" format="ascii">3 6 10</DataArray>
<DataArray Name="types" format="ascii">5 5 9</DataArray></Cells>
</Piece></UnstructuredGrid></VTKFile>"#
    )
}

fn ready(rule: &str, states: &str) -> String {
    file(&format!(r#"<RD><rule name="{rule}"/></RD>"#), &format!(r#"<DataArray Name="a">{states}</DataArray>"#))
}

/// A file whose states are one zlib block of `bytes`, which its header says are `stated`.
fn packed(stated: u32, bytes: &[u8]) -> String {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    let block = encoder.finish().unwrap();
    let header = STANDARD.encode([1, stated, 0, block.len() as u32].map(u32::to_le_bytes).concat());
    let array = format!(r#"<DataArray type="UInt8" format="binary">{header}{}</DataArray>"#, STANDARD.encode(block));
    file(r#"<RD><rule name="Life"/></RD>"#, &array)
}

fn states(pattern: &Pattern) -> Vec<u8> {
    pattern.world().tiling().geometry().mesh().unwrap().addresses().map(|address| pattern.state(address)).collect()
}

fn written(pattern: &Pattern, format: Format, frame: Frame) -> String {
    let mut bytes = Vec::new();
    pattern.write(format, &WriteOptions { frame, ..WriteOptions::default() }, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn a_piece_of_any_tiling_runs_in_a_mesh_as_it_did_in_the_tiling() {
    for (name, prefix) in [("square", "m"), ("kite-dart", "kd"), ("rhomb", "r"), ("ammann-beenker", "ab")] {
        let tiling: Tiling = name.parse().unwrap();
        let region = Region::nearest(1500).unwrap().addresses(&tiling, "1e15,3".parse().unwrap());
        let soup = region[..60].iter().zip(0u32..).map(|(&tile, rank)| (tile, (rank.pow(3) % 11 % 4) as u8));
        let pattern = Pattern::new(World::new(tiling.clone()), "B23/S2345/C4".parse().unwrap(), soup).unwrap();
        let pattern = pattern.with_generation(7.into()).with_notes(Some("<a> & \"b\""), ["one", "", "<two>"]);
        let mesh: Pattern = written(&pattern, Format::Vtu, Frame::Tiles(region.clone())).parse().unwrap();
        assert_eq!((mesh.name(), mesh.comments(), mesh.generation()), (pattern.name(), pattern.comments(), &7.into()));

        let geometry = mesh.world().tiling().geometry();
        let kinds = geometry.mesh().unwrap().addresses().map(|address| geometry.tile(address).unwrap().kind());
        assert!(kinds.eq(region.iter().map(|&address| tiling.tile(address).unwrap().kind())), "{name}");
        assert_eq!(mesh.world().tiling().code_prefix(), prefix);
        let [later, mesh] = [pattern, mesh].map(|start| start.advance(&6.into(), &RunOptions::default()).unwrap());
        assert_eq!(states(&mesh), region.iter().map(|&address| later.state(address)).collect::<Vec<_>>());
        assert!(later.population() > 20.into());
    }
}

#[test]
fn a_mesh_survives_every_format_that_holds_any_tiling() {
    let mesh: Pattern = ready("Goucher's Glider", "1 0 2").parse().unwrap();
    assert_eq!(mesh.world().tiling().tile("0,0".parse().unwrap()).unwrap().kind(), TileKind::Polygon);
    for format in [Format::Vtu, Format::Qlife, Format::Snapshot] {
        let again: Pattern = written(&mesh, format, Frame::Margin(0)).parse().unwrap();
        assert_eq!((again.world(), again.rule(), states(&again)), (mesh.world(), &Rule::goucher(), vec![1, 0, 2]));
    }
}

#[test]
fn readys_generations_states_count_downwards_and_an_unknown_rule_must_be_given() {
    assert_eq!(states(&ready("B2SC4", "3 0.2 1").parse().unwrap()), [1, 0, 3]);
    let unknown = ready("Gray-Scott", "3 0 2");
    assert!(unknown.parse::<Pattern>().unwrap_err().to_string().contains("--rule"));
    let under = |rule| states(&ReadOptions::for_rule(rule).unwrap().read(unknown.as_bytes()).unwrap().pattern);
    assert_eq!((under("/2/4"), under("goucher")), (vec![1, 0, 2], vec![3, 0, 2]));
}

#[test]
fn comments_other_arrays_and_an_unused_compressor_change_nothing() {
    let good = ready("B3/S23", "1 0 1");
    for text in [
        good.replace("ZLib", "LZ4"),
        good.replace(r#"Name="a""#, r#"Name="alive""#)
            .replace("<CellData>", r#"<PointData Scalars="z"><DataArray Name="z"/></PointData><CellData>"#),
        good.replace("1 0 1<", "<!-- three -->1 <!-- <b> --> 0\n1<"),
        good.replace("<VTKFile", "<!-- before -->\n<VTKFile") + "\n<!-- after -->\n",
    ] {
        assert_eq!(states(&text.parse().unwrap()), [1, 0, 1], "{text}");
    }
}

#[test]
fn a_pattern_that_ready_would_draw_on_loading_gets_a_warning() {
    let warnings = |attribute: &str| {
        let text = ready("Life", "0 0 0").replace("</RD>", &format!("<initial_pattern_generator {attribute}/></RD>"));
        ReadOptions::default().read(text.as_bytes()).unwrap().warnings.len()
    };
    assert_eq!([r#"apply_when_loading="true""#, r#"apply_when_loading="false""#, ""].map(warnings), [1, 0, 0]);
}

#[test]
fn appended_data_is_read_in_base64_and_raw_with_either_byte_order() {
    let array = r#"<DataArray type="Int16" format="appended" offset="4"/>"#;
    let text = file(r#"<Quasilife version="1" rule="/2/256"/>"#, array).replace("vtkZLibDataCompressor", "");
    let text = text.replace(r#""LittleEndian""#, r#""BigEndian" header_type="UInt64""#).replace("</VTKFile>", "");
    let data = [0, 0, 0, 0, 0, 0, 0, 6, 0, 255, 0, 0, 0, 60];
    for (encoding, data) in [("raw", data.to_vec()), ("base64", STANDARD.encode(data).into_bytes())] {
        let start = format!("{text}<AppendedData encoding=\"{encoding}\">\n _AAAA");
        let bytes = [start.as_bytes(), &data, b"\n</AppendedData></VTKFile>"].concat();
        assert_eq!(states(&Pattern::read(&bytes[..]).unwrap()), [255, 0, 60]);
    }
}

#[test]
fn a_damaged_file_gets_the_place_and_the_cause() {
    let good = ready("B3/S23", "1 0 1");
    assert_eq!(states(&packed(3, &[1, 0, 1]).parse().unwrap()), [1, 0, 1]);
    for (text, place, cause) in [
        (good[..good.find("<Cells>").unwrap()].to_owned(), "line 8", "cut short"),
        (good.replace("</Points>", "</Pints>"), "line 8", "XML is damaged"),
        (good.replace("1 0 1<", "1 0<"), "line 6, column 2", "2 numbers where the mesh needs 3"),
        (good.replace("1 0 1<", "1 0 2<"), "line 6, column 2", "cell 2 holds 2"),
        (good.replace("3 6 10", "6 3 10"), "line 10", "decrease"),
        (good.replace("4 5 2", "4 6 2"), "line 4", "uses point 6"),
        (good.replace("4 5 2", "4 -1 2"), "line 9", "cannot include -1"),
        (good.replace("5 5 9", "5 5 10"), "line 11", "not a polygon"),
        (good.replace("Cells=\"3\"", "Cells=\"9000000000\""), "line 4", "limited to 5000000 polygons"),
        (packed(3, &[1, 0, 1]).replace("ZLib", "LZ4"), "line 6", "compressor"),
        (good.replace("CellData", "PointData"), "line 6", "on the mesh's points"),
        (packed(3, &[1, 0, 1]).replace("==", "=!"), "line 6", "base64 is damaged"),
        (packed(3, &[1, 0]), "line 6", "ends too soon"),
        (packed(3, &[0; 1 << 20]), "line 6", "inflates past the stated limit of 3 bytes"),
        (packed(1 << 31, &[0; 1 << 20]), "line 6", "past the limit of 256 MiB"),
    ] {
        let error = text.parse::<Pattern>().unwrap_err().to_string();
        assert!(error.starts_with(place) && error.contains(cause), "{error}");
    }
}

#[test]
fn no_cut_and_no_changed_letter_is_read_as_other_states() {
    let text = written(&ready("Life", "1 0 1").parse().unwrap(), Format::Vtu, Frame::default());
    for at in 0..text.trim_end().len() {
        assert!(text[..at].parse::<Pattern>().is_err(), "cut at {at}");
        let changed = format!("{}/{}", &text[..at], &text[at + 1..]).parse::<Pattern>();
        assert!(changed.ok().is_none_or(|pattern| states(&pattern) == [1, 0, 1]), "change at {at}");
    }
}
