//! The catalogue as one web page. Named objects come first, and the rest are folded away by tiling and period.

use std::collections::BTreeMap;
use std::io::Write;

use maud::{Markup, PreEscaped, html};

use super::card::{Drawing, facts};
use super::deck::{Card, CardListing, Deck};
use super::flight::{course, firing, in_flight};
use super::html::{breakable, folded};
use super::key::{flight_key, object_key};
use super::numbers::{counted, figure};
use super::terms::{self, explained, where_to_paste};
use crate::object::ObjectPlacer;
use crate::study::groups;
use crate::{Entry, GliderEntry, GunEntry, Neighbourhood, Pattern, Point, Result, RunOptions, TilingKind, Variant};

/// A page of no more entries than this has nothing folded, and of more named ones than this, the rest are.
const MOST_OPEN: usize = 24;
/// On a page of more entries than this, only the named ones are drawn in full.
const MOST_IN_FULL: usize = 200;
/// The others have their graphs drawn only up to so many vertices, and their variants only listed.
const MOST_VERTICES: usize = 50;
const MOST_VARIANTS_DRAWN: usize = 24;
/// So many entries in a row are given to one thread, whose searches for their sites go over the same tiles.
const PLACED_TOGETHER: usize = 128;

/// An entry, and the slot for its card.
struct Slotted<'a> {
    entry: &'a Entry,
    slot: &'a Markup,
}

/// Writes an illustrated page of some entries, which come in order of tiling and period, and of some gliders and guns at work.
pub fn write_catalogue_page(
    entries: &[&Entry],
    gliders: &[&GliderEntry],
    guns: &[&GunEntry],
    options: &RunOptions,
    out: &mut dyn Write,
) -> Result<()> {
    let drawn = crate::threads::map(options.threads, entries.chunks(PLACED_TOGETHER).collect(), |some| {
        let mut placer = None;
        some.iter().map(|entry| entry_card(entry, entries.len(), &mut placer, options)).collect::<Result<Vec<_>>>()
    })?;
    let flights = crate::threads::map(options.threads, gliders.to_vec(), |glider| glider_card(glider, options))?;
    let firings = crate::threads::map(options.threads, guns.to_vec(), |gun| gun_card(gun, options))?;
    let deck = Deck(drawn.into_iter().flatten().chain(flights).chain(firings).collect());
    let slots = deck.slots();
    let (glider_slots, gun_slots) = slots[entries.len()..].split_at(gliders.len());
    let slotted = Vec::from_iter(entries.iter().zip(&slots).map(|(entry, slot)| Slotted { entry, slot }));
    let is_short = entries.len() + gliders.len() <= MOST_OPEN;
    let group = |id: &str, heading: &str, count: usize, content: Markup| {
        html! { details.group id=(id) open[is_short] { summary { (heading) " (" span.count { (count) } ")" } (content) } }
    };
    let body = html! {
        p {
            (counted(entries.len() as u64, "class")) " of objects"
            @if !gliders.is_empty() { ", and " (counted(gliders.len() as u64, "glider")) }
            ". The rule is Conway's Life, B3/S23, unless another is given."
        }
        (explained(&[terms::OBJECT, terms::PERIOD, terms::CODE, terms::CLASS, terms::FORM, terms::HEAT, terms::ROTOR]))
        (where_to_paste())
        (deck.controls())
        @if !entries.is_empty() { (object_key()) }
        @if !is_short { (named(&slotted)) }
        @for (id, heading, slots) in [("gliders", "Gliders, each with its rule", glider_slots), ("guns", "Guns, each with its rule", gun_slots)] {
            @if !slots.is_empty() { (group(id, heading, slots.len(), html! { (flight_key(gliders.iter().map(|glider| &glider.rule).chain(guns.iter().map(|gun| &gun.rule)))) section { @for slot in slots { (slot) } } })) }
        }
        @for places in groups(entries.iter().map(|entry| world_title(entry))) {
            @let of_one_world: Vec<_> = places.iter().map(|&place| &slotted[place]).collect();
            div.group {
                h2 { (tiling_title(of_one_world[0].entry.tiling())) " " small { (world_title(of_one_world[0].entry)) } }
                @for section in of_one_world.chunk_by(|a, b| heading(a.entry) == heading(b.entry)) {
                    (group(&anchor(section[0].entry), &heading(section[0].entry), section.len(), by_rotor(section)))
                }
            }
        }
    };
    deck.write_page("The quasilife catalogue", body, options, out)
}

/// The named objects of the square grid are many and well known, so they come last.
fn named(slotted: &[Slotted]) -> Markup {
    let mut named: Vec<_> = slotted.iter().filter(|own| own.entry.name().is_some()).collect();
    named.sort_by_key(|own| (own.entry.tiling() == "square", std::cmp::Reverse(own.entry.object().period())));
    let (first, rest) = named.split_at(named.len().min(MOST_OPEN));
    html! {
        @if !named.is_empty() {
            div #named {
                h2 { "Named objects" }
                (cards(first))
                @if !rest.is_empty() { (folded(&format!("{} more", rest.len()), cards(rest))) }
            }
        }
    }
}

fn cards(entries: &[&Slotted]) -> Markup {
    html! { section { @for own in entries { (own.slot) } } }
}

/// The largest group that shares a rotor comes first, and the entries that share none come last, together.
fn by_rotor(section: &[&Slotted]) -> Markup {
    let mut by_rotor = BTreeMap::<_, Vec<_>>::new();
    section.iter().for_each(|&own| by_rotor.entry(own.entry.rotor_class()).or_default().push(own));
    let mut shared: Vec<_> = by_rotor.iter().filter(|(rotor, group)| rotor.is_some() && group.len() > 1).collect();
    shared.sort_by_key(|(_, group)| std::cmp::Reverse(group.len()));
    let is_alone = |own: &&Slotted| own.entry.rotor_class().is_none() || by_rotor[&own.entry.rotor_class()].len() == 1;
    let alone: Vec<_> = section.iter().copied().filter(is_alone).collect();
    html! {
        @if section[0].entry.rotor_class().is_some() { (explained(&[terms::ROTOR, terms::HEAT, terms::TRIVIAL])) }
        @for (rotor, group) in &shared {
            div.group {
                h3 { (group.len()) " classes share the rotor " code { (rotor.unwrap_or_default()) } }
                (cards(group))
            }
        }
        @if !alone.is_empty() {
            div.group {
                @if !shared.is_empty() { h3 { "Each with a rotor of its own" } }
                (cards(&alone))
            }
        }
    }
}

/// The tiling, with the rule and the neighbourhood if they are not the usual ones.
fn world_title(entry: &Entry) -> String {
    let mut words = entry.tiling().to_owned();
    if *entry.rule() != Default::default() {
        words += &format!(", {}", entry.rule());
    }
    if entry.neighbourhood() != Neighbourhood::Vertex {
        words += &format!(", {} neighbours", entry.neighbourhood());
    }
    words
}

fn heading(entry: &Entry) -> String {
    match entry.object().period() {
        _ if entry.object().is_spaceship() => "spaceships".into(),
        1 => "still lifes".into(),
        period => format!("period {period}"),
    }
}

fn anchor(entry: &Entry) -> String {
    format!("{}{}-{}", entry.tiling(), entry.ending(), heading(entry).replace(' ', "-"))
}

fn title(entry: &Entry) -> String {
    match entry.name() {
        Some(name) => format!("{name}, {}", entry.object().code()),
        None => entry.object().code().into(),
    }
}

fn tiling_title(name: &str) -> &str {
    TilingKind::all().find(|kind| kind.name() == name).map_or(name, |kind| kind.title())
}

/// The words by which Find knows where something lives.
fn world_words(tiling: &str, neighbourhood: &str, rule: &str) -> String {
    format!("{tiling} {} {neighbourhood} neighbours {rule}", tiling_title(tiling))
}

fn glider_card(glider: &GliderEntry, options: &RunOptions) -> Result<Card> {
    let (GliderEntry { name, tiling, neighbourhood, rule, credit, pattern, .. }, period) = (glider, glider.period);
    let drawing =
        in_flight(&Pattern::from_word(pattern, None, Point::default(), &options.interrupt)?, period, name, options)?;
    let course = course(Some(glider.path), glider.proved, glider.speed);
    let caption = html! {
        b { (name) }
        br;
        (tiling) " with " (neighbourhood) " neighbours; " (course)
        @if let Some(period) = period { "; period " (period) }
        br;
        (credit)
    };
    let world = world_words(tiling, neighbourhood, rule);
    let proof = if glider.proved { "proved" } else { "unproved" };
    let words = format!("glider {name} {world} {} {proof} {credit} {} {pattern}", glider.path, glider.species);
    Ok(Card {
        listing: CardListing { tiling: tiling.clone(), period, heat: None, rotor: None, words },
        markup: drawing.card(caption, &[("word", Some(pattern)), ("rule", Some(rule))]),
        drawings: vec![drawing],
    })
}

fn gun_card(gun: &GunEntry, options: &RunOptions) -> Result<Card> {
    let GunEntry { name, tiling, neighbourhood, rule, period, gliders, example, credit, pattern } = gun;
    let drawing =
        firing(&Pattern::from_word(pattern, None, Point::default(), &options.interrupt)?, *period, name, options)?;
    let caption = html! {
        b { (name) }
        br;
        (tiling) " with " (neighbourhood) " neighbours; period " (period) "; " (counted(*gliders, "glider")) " in each"
        br;
        (credit)
    };
    let (world, soup) = (world_words(tiling, neighbourhood, rule), example.as_deref());
    let words = format!("gun {name} {world} {credit} {pattern} {}", soup.unwrap_or_default());
    Ok(Card {
        listing: CardListing { tiling: tiling.clone(), period: Some(*period), heat: None, rotor: None, words },
        markup: drawing.card(caption, &[("word", Some(pattern)), ("rule", Some(rule)), ("soup", soup)]),
        drawings: vec![drawing],
    })
}

fn entry_card(
    entry: &Entry,
    entries_on_page: usize,
    placer: &mut Option<ObjectPlacer>,
    options: &RunOptions,
) -> Result<Card> {
    let mut placed =
        |word: &str| Pattern::from_word_with_placer(placer, word, None, Point::default(), &options.interrupt);
    let (object, alone, variants) = (entry.object(), placed(entry.word())?, entry.variants());
    let is_in_full = entry.name().is_some() || entries_on_page <= MOST_IN_FULL;
    let graph = (!object.is_spaceship()).then(|| alone.class_graph(options)).transpose()?;
    let graph = graph.filter(|graph| is_in_full || graph.vertices.len() <= MOST_VERTICES).map(|graph| graph.svg());
    let shown = variants.iter().take(if is_in_full && variants.len() > 1 { MOST_VARIANTS_DRAWN } else { 0 });
    let drawn = shown.map(|variant| Drawing::of_object(object, &placed(&variant.pattern)?, &variant.form, options));
    let mut drawings = drawn.collect::<Result<Vec<_>>>()?;
    let caption = html! {
        b { @if let Some(name) = entry.name() { (name) ", " } span { (object.code()) } }
        br;
        (world_title(entry)) "; " (kind(entry)) ", period " (object.period())
        @if object.period() > 1 { (format!(", heat {:.1}, rotor {}", object.heat(), object.rotor())) }
        (facts(&[("word", object.word())]))
        details {
            summary { @if graph.is_some() { "Graph and " } (counted(variants.len() as u64, "variant")) }
            @if let Some(graph) = &graph { (PreEscaped(graph)) (explained(&[terms::GRAPH])) }
            @else if !object.is_spaceship() { p.note { "Its graph is large; " code { "catalogue --graphs" } " draws it." } }
            (facts(&[("class", Some(object.class())), ("rotor", entry.rotor_class()), ("soup", entry.soup())]))
            ol.variants {
                @for (place, variant) in variants.iter().enumerate() {
                    li {
                        @if let Some(drawing) = drawings.get(place) { (drawing.markup) }
                        (rate(variant)) " " code { (breakable(&variant.pattern)) }
                    }
                }
            }
        }
    };
    let drawing = Drawing::of_object(object, &alone, &title(entry), options)?;
    let markup = drawing.card(caption, &[]);
    drawings.push(drawing);
    Ok(Card { listing: listing(entry, &variants), markup, drawings })
}

fn kind(entry: &Entry) -> String {
    let object = entry.object();
    match object.period() {
        1 => "still life".into(),
        _ => format!(
            "{}{}",
            if object.is_trivial() { "trivial " } else { "" },
            if object.is_spaceship() { "spaceship" } else { "oscillator" }
        ),
    }
}

fn listing(entry: &Entry, variants: &[Variant]) -> CardListing {
    let (object, kind) = (entry.object(), kind(entry));
    let world = world_words(entry.tiling(), &entry.neighbourhood().to_string(), &entry.rule().to_string());
    let mut words = vec![&*kind, &world, object.code(), object.class()];
    // Any other word is found by the form in it.
    let apgcode = object.word().filter(|word| !word.contains(object.form()) && *word != object.code());
    words.extend([entry.name(), entry.rotor_class(), entry.soup(), apgcode].into_iter().flatten());
    words.extend(variants.iter().map(|variant| &*variant.form));
    CardListing {
        tiling: entry.tiling().into(),
        period: Some(object.period()),
        heat: format!("{:.1}", object.heat()).parse().ok(),
        rotor: Some(object.rotor()),
        words: words.join(" "),
    }
}

fn rate(variant: &Variant) -> String {
    match variant.per_million {
        Some(0.0) => "not among the objects that were counted".into(),
        Some(rate) => format!("{} in a million objects", figure(rate, 2)),
        None => String::new(),
    }
}
