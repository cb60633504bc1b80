//! Goucher's glider.

use crate::error::invalid;
use crate::tiling::Patch;
use crate::{Address, Neighbourhood, Pattern, Region, Result, Rule, Site, World};

const HEAD: u8 = 1;
const TAIL: u8 = 2;

impl Pattern {
    /// Goucher's glider, under his rule: a head on the tile nearest a site, and a tail across one of its edges.
    /// Each `heading` from 0 to 3 is another edge. The head enters a tile by one edge and leaves by the opposite one.
    ///
    /// ```
    /// use quasilife::{Pattern, RunOptions, World};
    /// let glider = Pattern::goucher_glider(World::new("rhomb".parse()?), "1e15,0".parse()?, 0)?;
    /// let journey = glider.trace(1000, &RunOptions::default())?.journey();
    /// assert_eq!((journey.looped, journey.length), (false, 500));
    /// # Ok::<(), quasilife::Error>(())
    /// ```
    pub fn goucher_glider(world: World, site: Site, heading: usize) -> Result<Pattern> {
        let head = Region::nearest(1)?.addresses(world.tiling(), site).pop().filter(|&head| world.contains(head));
        let head = head.ok_or_else(|| invalid!("there is no tile near {site}"))?;
        Pattern::goucher_glider_on(world, head, heading)
    }

    /// This [glider of Goucher's](Self::goucher_glider), setting off another way. No other pattern has a heading to choose.
    pub fn with_heading(&self, heading: usize) -> Result<Pattern> {
        let head = self.tiles()?.find(|&(_, state)| state == HEAD).filter(|_| self.is_goucher_glider());
        let (head, _) = head.ok_or_else(|| invalid!("only goucher-glider has a heading to choose"))?;
        Pattern::goucher_glider_on(self.world().clone(), head, heading)
    }

    /// Whether it is the bare glider, and not one of the catalogue's, which have names.
    pub(crate) fn is_goucher_glider(&self) -> bool {
        *self.rule() == Rule::goucher() && self.population() == 2 && self.name().is_none()
    }

    fn goucher_glider_on(world: World, head: Address, heading: usize) -> Result<Pattern> {
        let tiling = world.tiling();
        let head = tiling.tile(head).expect("it is in the world");
        let corners = head.corners().len();
        if corners != 4 {
            return Err(invalid!("Goucher's glider needs tiles of four corners, and the tile there has {corners}"));
        }
        let (from, to) =
            head.edges().nth(heading).ok_or_else(|| invalid!("a heading is from 0 to 3, not {heading}"))?;
        let mut patch = Patch::new(&world.clone().with_neighbourhood(Neighbourhood::Edge));
        let index = patch.index(head.address());
        patch.complete(index);
        let mut beside = patch.neighbours(index).iter().filter_map(|&tile| tiling.tile(patch.address(tile)));
        let tail = beside.find(|tile| tile.corners().contains(&from) && tile.corners().contains(&to));
        let tail = tail.ok_or_else(|| invalid!("the tile at its site has no neighbour for the heading {heading}"))?;
        Pattern::new(world, Rule::goucher(), [(head.address(), HEAD), (tail.address(), TAIL)])
    }
}
