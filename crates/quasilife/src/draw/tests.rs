use tiny_skia::Pixmap;

use crate::{Camera, Format, Palette, Panels, Pattern, RunOptions, World, WriteOptions};

const GLIDER: &str = "bo$2bo$3o!";
const PENTADECATHLON: &str = "2bo4bo$2ob4ob2o$2bo4bo!";

fn bytes(pattern: &Pattern, format: Format, choose: impl FnOnce(&mut WriteOptions)) -> Vec<u8> {
    let (mut options, mut bytes) = (WriteOptions::default(), Vec::new());
    options.picture.size = Some(200);
    choose(&mut options);
    pattern.write(format, &options, &mut bytes).unwrap();
    bytes
}

/// The width of a GIF, and the whole screen after each of its frames.
fn screens(pattern: &Pattern, choose: impl FnOnce(&mut WriteOptions)) -> (usize, Vec<Vec<[u8; 4]>>) {
    let bytes = bytes(pattern, Format::Gif, choose);
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(&bytes[..]).unwrap();
    let width = usize::from(decoder.width());
    let (mut screen, mut screens) = (vec![[0; 4]; width * usize::from(decoder.height())], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (at, &pixel) in frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, pixel)| pixel[3] != 0) {
            screen[(top + at / across) * width + left + at % across] = pixel;
        }
        screens.push(screen.clone());
    }
    (width, screens)
}

/// The area in the light palette's colour for state 1, in cells of so many pixels a side.
fn live_cells(pixels: &[[u8; 4]], side: f64) -> f64 {
    pixels.iter().filter(|pixel| pixel[0] < 0x60).count() as f64 / (side * side)
}

#[test]
fn an_oscillators_gif_is_exactly_one_period_in_a_fixed_frame() {
    let pattern: Pattern = PENTADECATHLON.parse().unwrap();
    let (width, plain) = screens(&pattern, |_| {});
    assert_eq!((width, plain.len()), (200, 15));
    for (screen, generation) in plain.iter().zip(0..) {
        let phase = pattern.advance(&generation.into(), &RunOptions::default()).unwrap();
        // It is 16 cells across at its widest, and has two rings each side.
        let ratio = live_cells(screen, 10.0) / phase.population().to_u64().unwrap() as f64;
        assert!((0.95..1.05).contains(&ratio), "{generation}: {ratio}");
        assert!(screen.iter().all(|pixel| pixel[3] == 255));
    }
    let longer = screens(&pattern, |options| {
        (options.film.generations, options.film.camera) = (Some(100.into()), Camera::Following);
    });
    assert!(longer.1 == plain);
}

#[test]
fn a_gif_has_no_frame_that_is_the_same_as_the_last() {
    // These three cells become a block at once.
    assert_eq!(screens(&"2o$o!".parse().unwrap(), |_| {}).1.len(), 2);
}

#[test]
fn a_following_camera_keeps_a_glider_large_and_whole() {
    let glider: Pattern = GLIDER.parse().unwrap();
    let film = |camera| {
        screens(&glider, |options| (options.film.generations, options.film.camera) = (Some(52.into()), camera)).1
    };
    let (fixed, following) = (film(Camera::Fixed), film(Camera::Following));
    assert_eq!((fixed.len(), following.len()), (53, 53));
    // It goes 13 cells, so a fixed frame is 20 across. A following one is between 7 and 9.
    assert!(fixed.iter().all(|screen| (live_cells(screen, 10.0) - 5.0).abs() < 0.3));
    let first = live_cells(&following[0], 25.0);
    assert!(first > 3.8 && following.iter().all(|screen| (live_cells(screen, 25.0) - first).abs() < 0.3));
}

#[test]
fn a_long_animation_skips_generations_and_too_many_frames_are_refused() {
    let glider: Pattern = GLIDER.parse().unwrap();
    let (_, frames) = screens(&glider, |options| {
        (options.film.generations, options.picture.size) = (Some(2501.into()), Some(16));
        options.film.camera = Camera::Following;
    });
    assert_eq!(frames.len(), 1 + 2501usize.div_ceil(3));
    let mut options = WriteOptions::default();
    (options.film.generations, options.film.step) = (Some(20_000.into()), Some(1.into()));
    assert!(glider.write(Format::Gif, &options, &mut Vec::new()).unwrap_err().to_string().contains("20001 frames"));
}

#[test]
fn a_strip_has_a_panel_for_each_phase_or_as_many_as_are_asked_for() {
    let panels = |text: &str, panels| {
        let svg = bytes(&text.parse().unwrap(), Format::Svg, |options| options.film.panels = panels);
        String::from_utf8(svg).unwrap().matches("<svg x=").count()
    };
    assert_eq!(panels(PENTADECATHLON, Panels::Phases), 15);
    assert_eq!(panels(GLIDER, Panels::Phases), 8);
    assert_eq!(panels(GLIDER, Panels::Generations(5)), 5);
    assert_eq!(panels(GLIDER, Panels::One), 0);
}

#[test]
fn the_grey_palette_has_no_colour_and_the_size_is_the_longer_side() {
    let glider = Pattern::goucher_glider(World::new("kite-dart".parse().unwrap()), Default::default(), 0).unwrap();
    let is_grey = |pixel: &[u8; 4]| pixel[0] == pixel[1] && pixel[1] == pixel[2];
    for panels in [Panels::One, Panels::Generations(3)] {
        for palette in [Palette::Grey, Palette::Light] {
            let png = bytes(&glider, Format::Png, |options| {
                (options.film.panels, options.picture.palette) = (panels, palette)
            });
            let pixmap = Pixmap::decode_png(&png).unwrap();
            assert_eq!(pixmap.width().max(pixmap.height()), 200);
            assert_eq!(pixmap.data().as_chunks().0.iter().all(is_grey), palette == Palette::Grey);
        }
    }
    assert!(screens(&glider, |options| options.picture.palette = Palette::Grey).1.concat().iter().all(is_grey));
}

#[test]
fn a_picture_of_a_rectangle_shows_only_what_lies_in_it_and_the_trail() {
    use crate::{Frame, Point};
    let far_blocks: Pattern = "2o998b2o$2o998b2o!".parse().unwrap();
    let shot = |width: f64, trail: Vec<Point>| {
        let png = bytes(&far_blocks, Format::Png, |options| {
            options.frame = Frame::Rectangle { middle: Point::whole(1, 1), size: [width, width / 2.0] };
            options.trail = trail;
        });
        let picture = Pixmap::decode_png(&png).unwrap();
        assert_eq!((picture.width(), picture.height()), (200, 100));
        live_cells(picture.data().as_chunks().0, 1.0)
    };
    // Four cells of ten pixels a side, and then of one.
    assert!((340.0..=400.0).contains(&shot(20.0, Vec::new())));
    assert_eq!(shot(200.0, Vec::new()), 4.0);
    // A line two pixels wide, right across, and a point too far away to draw.
    let trail = vec![Point::whole(-200, 20), Point::whole(200, 20), Point::whole(1 << 40, 20)];
    assert_eq!(shot(200.0, trail), 404.0);
}
