//! Saving the pattern and exporting pictures of it. Each file is written beside the board, and several may be on their way.

use quasilife::{Boundary, Error, Format, Pattern, Result};

use crate::board::Board;
use crate::job::{BoardJob, Export, Work};
use crate::news::FileName;
use crate::order::{PictureFraming, Spot};

const MAX_EXPORTS: usize = 4;
/// The longer side of a GIF, in pixels.
const GIF_SIZE: u32 = 720;
/// A still picture of the view has so many pixels to each of the screen's.
const SHARPNESS: f64 = 2.0;
/// The formats in which a pattern is saved. The others are pictures.
const PATTERN_FORMATS: [Format; 6] =
    [Format::Qlife, Format::Snapshot, Format::Vtu, Format::Rle, Format::Macrocell, Format::Plaintext];

/// The formats in which a pattern can be saved and opened again. A mesh has no room for an embedding.
pub(super) fn formats_for(heading: &Pattern) -> Vec<String> {
    let is_embedded = heading.world().embedding().is_some();
    let holds = |format: &Format| format.check(heading).is_ok() && !(is_embedded && *format == Format::Vtu);
    PATTERN_FORMATS.into_iter().filter(holds).map(|format| format.to_string()).collect()
}

/// What the file of a pattern will lack, if it would not open as the same pattern.
fn loss_in(format: Format, pattern: &Pattern) -> Option<String> {
    let world = pattern.world();
    let is_flat = matches!(format, Format::Rle | Format::Macrocell | Format::Plaintext);
    let losses = [
        (
            format == Format::Vtu && world.tiling().mesh_bounds().is_none(),
            "the tiling beyond a margin round the pattern, so a run that gets there goes differently",
        ),
        (is_flat && world.embedding().is_some(), "the embedding"),
        (format == Format::Plaintext && world.boundary() == Boundary::Open, "the pattern's position"),
        (format == Format::Plaintext && *pattern.generation() != 0, "the generation"),
    ];
    let lost = Vec::from_iter(losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)));
    (!lost.is_empty())
        .then(|| format!("A .{format} file drops {}. A .qlife file keeps everything.", lost.join(" and ")))
}

impl Board {
    pub(super) fn start_export(&mut self, format: Format, palette: String, framing: PictureFraming) -> Result<()> {
        if self.exports.len() == MAX_EXPORTS {
            return Err(Error::Limit(format!("{MAX_EXPORTS} files are being written already; wait, or press Stop")));
        }
        let (pattern, viewport) = (self.timeline.run.pattern()?, self.visible.viewport);
        format.check(&pattern)?;
        let is_of_view = framing == PictureFraming::View && !PATTERN_FORMATS.contains(&format);
        let view_size = (SHARPNESS * viewport.size[0].max(viewport.size[1])) as u32;
        let export = Export {
            format: format.to_string(),
            palette,
            size: if format == Format::Gif { Some(GIF_SIZE) } else { is_of_view.then_some(view_size) },
            rectangle: is_of_view.then(|| (Spot::of(viewport.centre), viewport.size_in_edges())),
            trail: if is_of_view && self.shows_trail {
                self.timeline.trail().map(Spot::of).collect()
            } else {
                Vec::new()
            },
            is_following: self.is_following,
        };
        let name = FileName { stem: pattern.name().map(String::from), format };
        let loss = loss_in(format, &pattern);
        self.exports.push((name, (self.start_job)(BoardJob::new(pattern, Work::Write(export)))?));
        loss.into_iter().for_each(|loss| self.news.tell(loss));
        Ok(())
    }

    /// Takes the files that are ready.
    pub(super) fn collect_exports(&mut self) {
        for (name, mut job) in std::mem::take(&mut self.exports) {
            match job.result() {
                None => self.exports.push((name, job)),
                Some(Ok(bytes)) => self.news.deliver(name, bytes),
                Some(Err(error)) => self.news.report(error, None),
            }
        }
    }
}
