//! The oscillators that head a report: those that the catalogue lacks, and the rarest of the others.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::card::Drawing;
use super::html::Column::{Number, Text, Word};
use super::html::{folded, open_table};
use super::numbers::{counted, whole};
use super::objects::{CensusSection, ObjectGroup, drawn_objects};
use super::terms::{self, explained, where_to_paste};
use crate::{Result, RunOptions};

const MOST_NEW_DRAWN: usize = 48;
const RAREST: usize = 12;

/// A class, and the census in which it was found.
type FoundClass<'a> = (&'a CensusSection<'a>, ObjectGroup<'a>);

pub struct Finds<'a> {
    /// The longest periods first, and trivial ones last.
    new: Vec<FoundClass<'a>>,
    rare: Vec<FoundClass<'a>>,
    /// Of the first few new ones, and of the rare ones.
    drawings: [Vec<Drawing>; 2],
}

impl<'a> Finds<'a> {
    pub fn new(censuses: &'a [CensusSection<'a>], options: &RunOptions) -> Result<Finds<'a>> {
        let classes = censuses.iter().flat_map(|census| census.classes.iter().map(move |&class| (census, class)));
        let oscillators = classes.filter(|(_, class)| class.object.period() > 1);
        let (mut new, mut rare): (Vec<_>, Vec<_>) =
            oscillators.partition(|(census, class)| census.catalogue.lacks(class.object));
        new.sort_by_key(|(_, class)| (class.object.is_trivial(), Reverse(class.object.period()), class.seen.count));
        rare.retain(|(_, class)| !class.object.is_trivial());
        rare.sort_by_key(|(_, class)| (class.seen.count, Reverse(class.object.period())));
        rare.truncate(RAREST);
        let draw = |found: &[FoundClass]| {
            drawn_objects(found.iter().take(MOST_NEW_DRAWN).map(|&(_, class)| class).collect(), options)
        };
        Ok(Finds { drawings: [draw(&new)?, draw(&rare)?], new, rare })
    }

    pub fn drawings(&self) -> impl Iterator<Item = &Drawing> {
        self.drawings.iter().flatten()
    }

    /// None if there are no oscillators.
    pub fn markup(&self) -> Option<Markup> {
        if self.new.is_empty() && self.rare.is_empty() {
            return None;
        }
        let cards = |found: &[FoundClass], drawings: &[Drawing]| {
            html! {
                section {
                    @for ((census, class), drawing) in found.iter().zip(drawings) { (census.card(class, drawing)) }
                }
            }
        };
        Some(html! {
            (where_to_paste())
            @if !self.new.is_empty() {
                h3 { "Not in the catalogue" }
                p {
                    "The catalogue of known objects lacks " (counted(self.new.len() as u64, "class"))
                    " of oscillator or spaceship that these soups made. The longest periods come first."
                }
                (cards(&self.new, &self.drawings[0]))
                @if self.new.len() > MOST_NEW_DRAWN { (table_of_the_rest(&self.new[MOST_NEW_DRAWN..])) }
            }
            @if !self.rare.is_empty() {
                h3 { "The rarest" @if !self.new.is_empty() { " of the others" } }
                (cards(&self.rare, &self.drawings[1]))
            }
            p.note { "Tiles that change are orange." }
            (explained(&[terms::OBJECT, terms::PERIOD, terms::CODE, terms::CLASS, terms::TRIVIAL]))
        })
    }
}

fn table_of_the_rest(found: &[FoundClass]) -> Markup {
    let columns = [Number("count"), Number("period"), Word("word"), Word("soup"), Text("")];
    let rows = found.iter().map(|(census, class)| {
        let word = class.word().map_or_else(|| class.code(), String::from);
        vec![whole(class.seen.count), class.object.period().to_string(), word, class.soup(), census.remarks(class)]
    });
    folded(&format!("The other {}", whole(found.len() as u64)), open_table(&columns, rows))
}
