//! Which neighbourhood types the ash of a setting prefers.

use std::sync::{Mutex, PoisonError};

use super::outlook::Outlooks;
use crate::study::{AshType, ReplayProgress, ash_tiles};
use crate::{NeighbourhoodTypes, Record, Result, RunOptions};

impl NeighbourhoodTypes {
    /// Each type, with its share of the live tiles in the ashes of some records. They must be of its tiling and neighbourhood.
    /// A tile of none of these types, as on the rim of a mesh, is not counted.
    pub(crate) fn in_ash(
        &self,
        records: &[&Record],
        options: &RunOptions,
        progress: ReplayProgress,
    ) -> Result<Vec<AshType>> {
        let counts = Mutex::new(vec![0; self.types.len()]);
        for record in records {
            record.replay(options, |site, soups| {
                // Outlooks are numbered as they are met, so these get the numbers of their types.
                let mut outlooks = Outlooks::new(&self.world, 1);
                let mut type_of = |address| {
                    let tile = outlooks.patch.index(address);
                    outlooks.of(tile) as usize
                };
                self.types.iter().for_each(|own| _ = type_of(own.example));
                let tiles = ash_tiles(site, soups.clone(), options)?;
                let typed: Vec<_> = tiles.into_iter().map(|(address, count)| (type_of(address), count)).collect();
                let mut counts = counts.lock().unwrap_or_else(PoisonError::into_inner);
                for (number, count) in typed.into_iter().filter(|&(number, _)| number < self.types.len()) {
                    counts[number] += count;
                }
                progress(soups.end - soups.start);
                Ok(())
            })?;
        }
        let counts = counts.into_inner().unwrap_or_else(PoisonError::into_inner);
        let all: u64 = counts.iter().sum();
        let rows = self.types.iter().zip(counts).map(|(own, ash_count)| {
            let ash_share = (all > 0).then(|| ash_count as f64 / all as f64);
            AshType {
                kind: own.kind.name(),
                neighbours: own.neighbours,
                example: own.example.to_string(),
                share: own.share,
                ash_count,
                ash_share,
                preference: ash_share.map(|share| share / own.share),
            }
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by(|a, b| b.preference.unwrap_or(0.0).total_cmp(&a.preference.unwrap_or(0.0)));
        Ok(rows)
    }
}
