use std::collections::BTreeMap;

use super::*;
use crate::{Address, Boundary, Neighbourhood, Region, Tiling, World};

/// A fixed scattering of the rule's states over the 150 tiles round a distant site.
fn scattered(world: World, rule: &str) -> Pattern {
    let rule: Rule = rule.parse().unwrap();
    let region = Region::nearest(150).unwrap().addresses(world.tiling(), "1e15,7".parse().unwrap());
    let states = (0..).map(|rank: usize| (rank * rank * rank % 101 % rule.states()) as u8);
    Pattern::new(world, rule.clone(), region.into_iter().zip(states)).unwrap()
}

fn after(pattern: &Pattern, generations: &str, engine: Engine) -> BTreeMap<Address, u8> {
    let options = RunOptions { engine, ..RunOptions::default() };
    pattern.advance(&generations.parse().unwrap(), &options).unwrap().tiles().unwrap().collect()
}

fn cells(world: World, cells: &[(i64, i64)]) -> Pattern {
    Pattern::new(world, Rule::default(), cells.iter().map(|&(x, y)| (Address::cell(x, y), 1))).unwrap()
}

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

#[test]
fn the_sparse_engine_agrees_with_the_reference_tile_for_tile() {
    for name in Tiling::names() {
        for neighbourhood in [Neighbourhood::Vertex, Neighbourhood::Edge] {
            for rule in ["B3/S23", "B2/S", "B14/S0239(10)", "B2/S345/C5", "goucher"] {
                let pattern = scattered(World::new(name.parse().unwrap()).with_neighbourhood(neighbourhood), rule);
                for generations in ["1", "2", "25"] {
                    let expected = after(&pattern, generations, Engine::Reference);
                    assert_eq!(after(&pattern, generations, Engine::Sparse), expected, "{name} {rule}");
                }
            }
        }
    }
}

#[test]
fn a_glider_moves_one_cell_in_four_generations_while_its_patch_is_let_go() {
    let glider = cells(World::new(Tiling::square()), &GLIDER);
    let expected = GLIDER.map(|(x, y)| (Address::cell(x + 20_000, y + 20_000), 1));
    for engine in [Engine::Reference, Engine::Sparse] {
        assert_eq!(after(&glider, "80000", engine), BTreeMap::from(expected));
    }
}

#[test]
fn whole_periods_are_skipped_exactly() {
    // A glider goes round a torus of 7 by 7 in 28 generations, and 2^100 is 16 more than a multiple of 28.
    let torus = World::new(Tiling::square()).with_boundary(Boundary::Torus { width: 7, height: 7 }).unwrap();
    let expected = GLIDER.map(|(x, y)| (Address::cell(x + 4 - 7, y + 4 - 7), 1));
    assert_eq!(after(&cells(torus, &GLIDER), "2^100", Engine::Sparse), BTreeMap::from(expected));
}
