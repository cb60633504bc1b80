//! Choosing some of the live tiles, and copying, moving, turning or deleting them.

use quasilife::{Address, Boundary, Error, Format, Pattern, Piece, Point, Result, RunOptions, World, WriteOptions};

use crate::board::Board;
use crate::editing::Undo;
use crate::hand::{Purpose, Reorientation};
use crate::order::Spot;
use crate::sheet::encloses;

const MAX_TILES: usize = 500_000;

impl Board {
    fn live_tiles_within(&mut self, middle: Point, size: [f64; 2]) -> Result<Vec<(Address, Point)>> {
        let tiles = self.timeline.run.tiles_within(middle, size, MAX_TILES);
        tiles.ok_or_else(|| Error::Limit(format!("at most {MAX_TILES} tiles can be selected")))
    }

    pub(super) fn select_within(&mut self, outline: &[Spot]) -> Result<()> {
        let corners = || outline.iter().map(|corner| corner.point());
        let Some((middle, size)) = Point::extent(corners()) else { return Ok(()) };
        let polygon: Vec<_> = corners().map(|corner| corner.relative_to(middle)).collect();
        let near = self.live_tiles_within(middle, size)?.into_iter();
        self.select(
            near.filter(|(_, centre)| encloses(&polygon, centre.relative_to(middle))).map(|(tile, _)| tile).collect(),
        );
        if self.selection.is_none() {
            self.news.tell("There are no live tiles in there.");
        }
        Ok(())
    }

    pub(super) fn select_all(&mut self) -> Result<()> {
        let Some((middle, size)) = self.timeline.run.extent() else { return Ok(()) };
        let all = self.live_tiles_within(middle, size.map(|side| side + 2.0))?;
        self.select(all.into_iter().map(|(tile, _)| tile).collect());
        Ok(())
    }

    /// The object or glider at a place, or else the tiles that hang together there.
    pub(super) fn select_object(&mut self, at: Spot, options: &RunOptions) -> Result<()> {
        let mut tiles = Vec::new();
        if let Some(tile) = self.tile_in_play_at(Some(at)) {
            let run = &self.timeline.run;
            tiles = match run.object_near(tile, options)? {
                Some(object) => object.alone.tiles()?.collect(),
                None => run.group_near(tile),
            };
        }
        self.select(tiles.into_iter().map(|(tile, _)| tile).collect());
        Ok(())
    }

    fn selected_tiles(&self) -> Result<&[Address]> {
        let selection = self.selection.as_ref().ok_or_else(|| Error::Invalid("nothing is selected".into()))?;
        Ok(&selection.tiles)
    }

    /// The selected tiles alone, in a world that has them, and then out of any embedding.
    fn selected_pattern(&self, world: World) -> Result<Pattern> {
        let run = &self.timeline.run;
        let tiles = self.selected_tiles()?.iter().map(|&tile| (tile, run.state(tile)));
        Pattern::new(world, run.rule().clone(), tiles)?.projected()
    }

    /// RLE if that can hold it, so that Golly takes it too. The board's boundary is no part of it.
    pub(super) fn selected_text(&self) -> Result<String> {
        let world = self.timeline.run.world().clone().with_boundary(Boundary::Open)?;
        let (pattern, mut text) = (self.selected_pattern(world)?, Vec::new());
        let format = if Format::Rle.check(&pattern).is_ok() { Format::Rle } else { Format::Qlife };
        pattern.write(format, &WriteOptions::default(), &mut text)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    pub(super) fn delete_selection(&mut self) -> Result<()> {
        self.change(self.selected_tiles()?.iter().map(|&tile| (tile, 0)).collect(), Undo::NewStep).map(drop)
    }

    pub(super) fn lift_selection(&mut self, from: Option<Point>, options: &RunOptions) -> Result<()> {
        let pattern = self.selected_pattern(self.timeline.run.world().clone())?;
        let piece = Piece::new(&pattern, &self.timeline.run.world().projected(), options)?;
        self.hold(piece, pattern, Purpose::Move, from);
        Ok(())
    }

    /// Turns or flips what is in hand, or else the selection where it lies.
    pub(super) fn reorient(&mut self, change: Reorientation, options: &RunOptions) -> Result<()> {
        if self.hand.is_some() {
            self.update_ghost(options)?;
            return self.reorient_hand(change, options);
        }
        self.lift_selection(None, options)?;
        let kept = self.selection.as_ref().and_then(|selection| selection.pivot);
        let pivot = self.hand.as_mut().map(|hand| {
            hand.target = kept.unwrap_or(hand.target);
            hand.target
        });
        let done = self.reorient_hand(change, options).and_then(|()| self.put_down(options));
        self.hand = None;
        if let Some(selection) = &mut self.selection {
            selection.pivot = pivot;
        }
        done.map(drop)
    }
}
