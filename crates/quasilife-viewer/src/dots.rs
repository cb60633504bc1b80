//! The view from far away: at most one dot to a pixel. No dead tile is made, and no tree is searched below a pixel.

use quasilife::Point;
use quasilife::internal::{Block, EMPTY, LEAF_LEVEL, NodeId, Tree};
use serde::Serialize;

use crate::live::LivePattern;
use crate::order::Spot;
use crate::payload::{Payload, Slice};
use crate::viewport::Viewport;

/// On a larger screen, a dot stands for several pixels.
const MAX_SIDE: f64 = 2048.0;
/// No view reaches beyond the squares of this level round the origin.
const TOP_LEVEL: u32 = 60;

#[derive(Serialize)]
pub(super) struct Dots {
    centre: Spot,
    size: [usize; 2],
    /// Dots to an edge.
    scale: f64,
    /// About how many dots wide a tile is.
    width: f64,
    /// For each, its place in the rows times 256, plus its state.
    list: Slice,
}

struct Raster {
    centre: Point,
    size: [usize; 2],
    scale: f64,
    states: Vec<u8>,
}

impl Raster {
    /// Where the dot is for a place so many edges from the centre.
    fn place(&self, offset: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| offset[axis] * self.scale + self.size[axis] as f64 / 2.0)
    }

    /// Of several tiles on one dot, it shows the lowest state.
    fn mark(&mut self, offset: [f64; 2], state: u8) {
        let [x, y] = self.place(offset);
        if (0.0..self.size[0] as f64).contains(&x) && (0.0..self.size[1] as f64).contains(&y) {
            let shown = &mut self.states[y as usize * self.size[0] + x as usize];
            *shown = if *shown == 0 { state } else { state.min(*shown) };
        }
    }

    fn add_tree(&mut self, tree: &Tree) {
        let (mut quadrants, level) = tree.quadrants();
        for _ in TOP_LEVEL..level {
            quadrants = std::array::from_fn(|quadrant| tree.children(quadrants[quadrant])[3 - quadrant]);
        }
        let (level, Spot(x, y, right, down)) = (level.min(TOP_LEVEL), Spot::of(self.centre));
        self.add_nodes(tree, quadrants, level, [x, y].map(|centre| -(1 << level) - centre), [right, down]);
    }

    /// Four nodes of one level. The first starts `corner` less `fraction` from the centre.
    fn add_nodes(&mut self, tree: &Tree, nodes: [NodeId; 4], level: u32, corner: [i64; 2], fraction: [f64; 2]) {
        let side = (1u64 << level) as f64;
        for (quadrant, node) in nodes.into_iter().enumerate().filter(|&(_, node)| node != EMPTY) {
            let [column, row] = [quadrant as i64 % 2, quadrant as i64 / 2];
            let corner = [corner[0] + (column << level), corner[1] + (row << level)];
            let offset = [0, 1].map(|axis| corner[axis] as f64 - fraction[axis]);
            let place = self.place(offset);
            if (0..2).any(|axis| place[axis] >= self.size[axis] as f64 || place[axis] + side * self.scale < 0.0) {
                continue;
            }
            if side * self.scale <= 1.0 {
                self.mark(offset.map(|at| at + side / 2.0), 1);
            } else if level > LEAF_LEVEL {
                self.add_nodes(tree, tree.children(node), level - 1, corner, fraction);
            } else {
                for (x, y) in (Block { x: 0, y: 0, bits: tree.leaf(node) }).cells() {
                    self.mark([offset[0] + x as f64 + 0.5, offset[1] + y as f64 + 0.5], 1);
                }
            }
        }
    }
}

pub(super) fn dots(run: &mut LivePattern, viewport: Viewport, payload: &mut Payload) -> Dots {
    let pixels = (viewport.size[0].max(viewport.size[1]) / MAX_SIDE).ceil();
    let (size, scale) = (viewport.size.map(|side| (side / pixels).ceil() as usize), viewport.scale / pixels);
    let mut raster = Raster { centre: viewport.centre, size, scale, states: vec![0; size[0] * size[1]] };
    match run {
        LivePattern::Tiles(tiles) => {
            tiles.visit(|_, centre, state| raster.mark(centre.relative_to(viewport.centre), state))
        }
        LivePattern::Square(_) => {
            if let Some(tree) = run.tree() {
                raster.add_tree(tree);
            }
        }
    }
    let marked = (0u32..).zip(raster.states).filter(|&(_, state)| state != 0);
    let list = payload.words(marked.map(|(place, state)| place * 256 + u32::from(state)));
    let width = scale / run.world().tiling().tiles_per_area().sqrt();
    Dots { centre: Spot::of(viewport.centre), size, scale, width, list }
}
