//! The oscillators that head a report: those that the catalogue lacks, and the rarest of the others.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::card::Drawing;
use super::html::Column::{Number, Text, Word};
use super::html::{folded, open_table};
use super::key::object_key;
use super::numbers::{counted, whole};
use super::objects::{CensusSection, ObjectGroup, drawn_objects};
use super::terms::{self, explained, where_to_paste};
use crate::{Result, RunOptions};

const MOST_NEW_DRAWN: usize = 48;
const RAREST: usize = 12;

const RAREST_NOTE: &str = "Each tiling and rule takes its turn. Of classes that were seen equally often, those of the longest periods are shown.";

/// A class, and the census in which it was found.
type FoundClass<'a> = (&'a CensusSection<'a>, ObjectGroup<'a>);

pub struct Finds<'a> {
    /// The longest periods first, and trivial ones last.
    new: Vec<FoundClass<'a>>,
    rare: Vec<FoundClass<'a>>,
    /// A sentence for each census that has more classes as rare as one that is shown.
    ties: Vec<String>,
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
        let (rare, ties) = rarest(rare);
        let draw = |found: &[FoundClass]| {
            drawn_objects(found.iter().take(MOST_NEW_DRAWN).map(|&(_, class)| class).collect(), options)
        };
        Ok(Finds { drawings: [draw(&new)?, draw(&rare)?], new, rare, ties })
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
            (object_key())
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
                p { (RAREST_NOTE) @for tie in &self.ties { " " (tie) } }
                (cards(&self.rare, &self.drawings[1]))
            }
            (explained(&[terms::OBJECT, terms::PERIOD, terms::CODE, terms::CLASS, terms::TRIVIAL]))
        })
    }
}

/// The rarest few of some classes, which come census by census, and what must be said of those that tie with them. The censuses take
/// turns, since one tiling may leave hundreds of classes once each.
fn rarest(mut classes: Vec<FoundClass>) -> (Vec<FoundClass>, Vec<String>) {
    let mut censuses = Vec::from_iter(classes.chunk_by_mut(|a, b| std::ptr::eq(a.0, b.0)));
    for own in &mut censuses {
        own.sort_by_key(|(_, class)| (class.seen.count, Reverse(class.object.period())));
    }
    let mut turns = Vec::new();
    for (census, own) in censuses.iter().enumerate() {
        turns.extend(own.iter().enumerate().map(|(turn, (_, class))| (turn, class.seen.count, census)));
    }
    turns.sort_unstable();
    turns.truncate(RAREST);

    let (mut rare, mut ties) = (Vec::new(), Vec::new());
    for (census, own) in censuses.iter().enumerate() {
        let (shown, others) = own.split_at(turns.iter().filter(|turn| turn.2 == census).count());
        let Some((CensusSection { name, .. }, last)) = shown.last() else { continue };
        let [tied_shown, tied_others] = [shown, others]
            .map(|some| some.iter().filter(|(_, class)| class.seen.count == last.seen.count).count() as u64);
        if tied_others > 0 {
            let times = if last.seen.count == 1 { "once".into() } else { counted(last.seen.count, "time") };
            ties.push(format!(
                "On {name}, {} classes were seen {times}, with room here for {tied_shown}.",
                whole(tied_shown + tied_others)
            ));
        }
        rare.extend(shown);
    }
    (rare, ties)
}

fn table_of_the_rest(found: &[FoundClass]) -> Markup {
    let columns = [Number("count"), Number("period"), Word("word"), Word("soup"), Text("")];
    let rows = found.iter().map(|(census, class)| {
        let word = class.word().map_or_else(|| class.code(), String::from);
        vec![whole(class.seen.count), class.object.period().to_string(), word, class.soup(), census.remarks(class)]
    });
    folded(&format!("The other {}", whole(found.len() as u64)), open_table(&columns, rows))
}
