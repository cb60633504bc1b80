//! The piece that the user holds, and its *ghost*: where it would go, which is the nearest free site to the pointer where it fits.
//!
//! Pieces are fitted in the *flat* world, which is the board's [without any embedding](quasilife::World::projected). A hand's points
//! and tiles are that world's.

use quasilife::{Fit, Orientation, Pattern, Piece, Point, Result, RunOptions, Scope};

use crate::order::Sense;

/// A piece turns by itself if that brings it so many tiles nearer to the pointer. A periodic tiling seldom offers that.
const WORTH_TURNING: f64 = 6.0;

/// Why a piece is in hand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// To be put down once.
    Paste,
    /// To be put down again and again.
    Stamp,
    /// It is the selection, which stays where it is until the piece is put down.
    Move,
}

/// Another way round.
#[derive(Clone, Copy)]
pub(super) enum Reorientation {
    Turn(Sense),
    Flip,
}

pub(super) struct Hand {
    pub piece: Piece,
    /// It stands in for a large piece until that is put down.
    pub thinned: Option<Piece>,
    /// Where the piece came from.
    pub source: Pattern,
    pub purpose: Purpose,
    /// The way round that the user has turned it to. That is kept wherever it fits in view.
    pub chosen: Option<Orientation>,
    /// From the pointer to the piece's middle.
    pub offset: [f64; 2],
    /// Where the piece's middle should go.
    pub target: Point,
    /// None if it fits nowhere in view.
    pub ghost: Option<Fit>,
    pub is_ghost_stale: bool,
    /// Whether the last search for a ghost covered the whole view, and failed.
    pub has_no_site_in_view: bool,
    /// The width and height of a piece from elsewhere, in edges. A moved selection need not keep in sight, so it is not measured.
    pub size: [f64; 2],
    /// Whether the page has yet to say where its panels are, now that they include the hand's.
    pub awaits_panels: bool,
}

impl Hand {
    pub fn fit(&mut self, orientations: &[Orientation], scope: Scope, options: &RunOptions) -> Result<Option<Fit>> {
        self.thinned.as_mut().unwrap_or(&mut self.piece).fit(self.target, orientations, scope, options)
    }

    /// The fit in the orientation that the user chose, if there is one. Otherwise the unturned fit, unless a turned one is much
    /// nearer.
    pub fn best_fit(&mut self, scope: Scope, options: &RunOptions) -> Result<Option<Fit>> {
        if let Some(fit) = self.fit(&Vec::from_iter(self.chosen), scope, options)? {
            return Ok(Some(fit));
        }
        let (target, slack) = (self.target, WORTH_TURNING * self.source.world().tiling().tile_width());
        let distance = |fit: &Fit| fit.middle.distance_to(target);
        let upright = self.fit(&[Orientation::default()], scope, options)?;
        if upright.as_ref().is_some_and(|fit| distance(fit) <= slack) {
            return Ok(upright);
        }
        let nearest = self.fit(&self.piece.orientations(), scope, options)?;
        Ok(upright
            .filter(|fit| nearest.as_ref().is_none_or(|other| distance(fit) <= distance(other) + slack))
            .or(nearest))
    }

    /// The other ways round, in the order in which to try them.
    pub fn orientations_after(&self, change: Reorientation) -> Vec<Orientation> {
        let present = self.ghost.as_ref().map(|ghost| ghost.orientation).or(self.chosen).unwrap_or_default();
        let degrees = |other: Orientation| match change {
            Reorientation::Turn(Sense::Clockwise) => present.degrees_to(other),
            Reorientation::Turn(Sense::Anticlockwise) => other.degrees_to(present),
            Reorientation::Flip => present.flipped().degrees_to(other).map(|degrees| degrees.min(360.0 - degrees)),
        };
        let others = self.piece.orientations().into_iter().filter(|&other| other != present);
        let mut others: Vec<_> = others.filter_map(|other| Some((degrees(other)?, other))).collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        others.into_iter().map(|(_, other)| other).collect()
    }
}
