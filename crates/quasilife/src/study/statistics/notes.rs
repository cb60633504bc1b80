//! What a reader must be told beside a study's figures.

use super::Pool;
use crate::study::Measure;
use crate::study::back_end::PILOT_SIZE;
use crate::study::limit_watcher::{GLIDER_ADVICE, are_many};
use crate::study::tally::{GROUPS, SiteChoice};

pub(crate) fn notes(pools: &[Pool]) -> Vec<String> {
    [
        few_sites(pools),
        one_part_of_mesh(pools),
        unsettled(pools),
        uncounted_gliders(pools),
        unsettled_with_gliders(pools),
        cut_short(pools),
        retired_fates(pools),
        lifeless(pools),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn few_sites(pools: &[Pool]) -> Option<String> {
    let groups = |pool: &Pool| pool.tally.distribution(Measure::Lifetime).filled_groups() as usize;
    let has_few = |pool: &&Pool| pool.site_choice() == SiteChoice::Random && (1..GROUPS).contains(&groups(pool));
    let few: Vec<_> = pools.iter().filter(has_few).collect();
    let fewest = few.iter().map(|pool| groups(pool)).min()?;
    // The flag holds for all of a study's settings, and one fixed site would have it refused.
    let can_spread = pools.iter().all(|pool| pool.site_choice() == SiteChoice::Random);
    let advice = if can_spread && few.iter().any(|pool| would_gain_sites(pool)) {
        format!("Run more soups, or start again with --sites {GROUPS}")
    } else {
        "Run more soups".into()
    };
    Some(format!(
        "There are few sites{}, so standard errors are missing or may be too small. A sound error takes {GROUPS} groups of \
         sites with settled soups, and the fewest here is {fewest}. {advice}.",
        share_of_settings(few.len(), pools.len())
    ))
}

/// Whether asking for sites would spread a setting's soups. Sites are counted from soup 0, so the soups must start near it.
fn would_gain_sites(pool: &Pool) -> bool {
    let starts_early = pool.tally.longest_lived.iter().any(|(_, soup)| soup.number < pool.tally.soups);
    pool.setting.sites.is_none() && pool.settled() >= GROUPS as u64 && starts_early
}

fn one_part_of_mesh(pools: &[Pool]) -> Option<String> {
    let affected = pools.iter().filter(|pool| pool.setting.samples_one_part_of_mesh()).count();
    (affected > 0).then(|| {
        format!(
            "The soups all lie at the middle of a mesh{}, so their figures are those of that place, and no conclusion is drawn \
             about the tiling. Soups are spread over a flat mesh that has room round them, unless --sites is 1.",
            share_of_settings(affected, pools.len())
        )
    })
}

fn unsettled(pools: &[Pool]) -> Option<String> {
    let affected: Vec<_> =
        pools.iter().filter(|pool| pool.tally.unsettled > 0 && pool.setting.flight.is_none()).collect();
    if affected.is_empty() {
        return None;
    }
    let unsettled: u64 = affected.iter().map(|pool| pool.tally.unsettled).sum();
    let soups: u64 = affected.iter().map(|pool| pool.tally.soups).sum();
    Some(format!(
        "Unsettled soups, {unsettled} of {soups}{}, are left out of every figure but the late ones. They may be the longest-lived \
         and widest, so no conclusion is drawn that they could overturn. A higher --max-generations or --max-reach may \
         settle them.",
        share_of_settings(affected.len(), pools.len())
    ))
}

fn uncounted_gliders(pools: &[Pool]) -> Option<String> {
    let has_many = |pool: &Pool| pool.setting.may_hide_gliders() && are_many(pool.tally.unsettled, pool.tally.soups);
    pools.iter().any(has_many).then(|| format!("Many soups are unsettled. {GLIDER_ADVICE}."))
}

/// The note on soups that did not settle, for settings that take off gliders.
fn unsettled_with_gliders(pools: &[Pool]) -> Option<String> {
    pools.iter().any(|pool| pool.setting.flight.is_some() && pool.tally.unsettled > 0).then(|| {
        "Linear, explosive and undecided soups count as unsettled, and are left out of every figure but the late ones, the fates \
         and the gliders."
            .into()
    })
}

fn cut_short(pools: &[Pool]) -> Option<String> {
    let soups: u64 = pools.iter().map(|pool| pool.tally.fates.cut_short).sum();
    (soups > 0).then(|| {
        format!(
            "{} cut short: they had long grown steadily, or they grew fast in a setting whose first {PILOT_SIZE} \
             such soups were followed much further and did not settle. Later ones have the fate on which those agreed, and \
             are otherwise undecided. A higher --glider-cap follows soups further, and `identify --soup` follows one to its end.",
            if soups == 1 { "1 soup was".into() } else { format!("{soups} soups were") }
        )
    })
}

fn retired_fates(pools: &[Pool]) -> Option<String> {
    let affected = pools.iter().filter(|pool| pool.setting.has_retired_fates).count();
    (affected > 0).then(|| {
        format!(
            "The fates are those of quasilife 0.2{}, which called some soups explosive or linear that would have settled, and so \
             left them out of the figures, and took large loops for gliders. They are shown as they were stored; `soup --gliders` now makes another setting.",
            share_of_settings(affected, pools.len())
        )
    })
}

/// Some rules do nothing unless their states meet.
fn lifeless(pools: &[Pool]) -> Option<String> {
    let is_lifeless = |pool: &&Pool| {
        let has_unused_states = pool.setting.start_states == 1 && pool.setting.rule.states() > 2;
        let lifetimes = pool.tally.distribution(Measure::Lifetime).histogram.keys();
        has_unused_states && pool.setting.density.to_f64() > 0.0 && pool.tally.unsettled == 0 && lifetimes.eq(&[0])
    };
    let lifeless = pools.iter().filter(is_lifeless).count();
    (lifeless > 0).then(|| {
        format!(
            "Every soup has lifetime 0{}. Live tiles all start in state 1; to use the rule's other states too, give \
             --start-states all.",
            share_of_settings(lifeless, pools.len())
        )
    })
}

fn share_of_settings(some: usize, all: usize) -> String {
    if some == all { String::new() } else { format!(" in {some} of the {all} settings") }
}
