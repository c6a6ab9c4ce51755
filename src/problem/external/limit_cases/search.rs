//! Searches for plans that a validator accepts.
//!
//! Small probes show which sites are sizes. The first plan has those at their largest and the rest
//! random, and is changed one rule at a time until the validator accepts it. Each further plan gives
//! the values another theme, and goes back to the rules of the first wherever it has to.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::plan::Pattern::{self, *};
use super::plan::{Attempt, Cap, Ending, Mode, Plan, Rule, Site, SiteId};
use crate::spec::LIMIT_CASE_COUNT;

/// The search is bounded by work and not by time, so that it finds the same plans on any machine.
const MAX_ATTEMPTS: usize = 600;
const MAX_ITEMS: u64 = 40_000_000;

/// A probe with a larger size has at least this many more items. A code that chooses between
/// kinds of query changes their number by less.
const GROWTH_OF_A_SIZE: u64 = 3;

const REHEARSAL_SIZE: i64 = 60;

/// The number of sites that are suspected first when a check fails.
const RECENT_SITES: usize = 3;

/// Larger numbers in a validator's source bound values, and not lengths.
const MAX_LENGTH: i64 = 5_000_000;

/// The patterns of one case, for each kind of site that is not a size.
#[derive(Clone, Copy)]
struct Theme {
    single_values: Ends,
    lists: Pattern,
    /// For a run of numbers with the same range on one line, such as an edge or a rectangle.
    pairs: Ends,
    texts: Pattern,
}

/// The patterns for the start and for the end of a group of sites.
type Ends = [Pattern; 2];

const THEMES: [Theme; LIMIT_CASE_COUNT as usize] = [
    Theme { single_values: [Largest; 2], lists: Random, pairs: [Random; 2], texts: Random },
    Theme { single_values: [Largest; 2], lists: Largest, pairs: [Largest; 2], texts: Largest },
    Theme { single_values: [Middle; 2], lists: Ascending, pairs: [Path, Random], texts: Ascending },
    Theme {
        single_values: [Random; 2],
        lists: Descending,
        pairs: [Tree, Random],
        texts: Descending,
    },
    Theme {
        single_values: [Smallest; 2],
        lists: Distinct,
        pairs: [Smallest, Largest],
        texts: Distinct,
    },
    Theme {
        single_values: [Smallest, Largest],
        lists: Smallest,
        pairs: [Smallest; 2],
        texts: Smallest,
    },
];

/// Runs the validator with a plan.
pub type RunPlan<'a> = dyn FnMut(&Plan, Mode) -> Result<Attempt> + 'a;

/// Returns plans for different inputs. `source` is the text of the validator.
pub fn find_plans<'a>(source: &str, run: &'a mut RunPlan<'a>) -> Result<Vec<Plan>> {
    let mut search = Search {
        run,
        lengths: lengths_in(source),
        sizes: Vec::new(),
        single_values: Vec::new(),
        attempts: 0,
        items: 0,
    };
    let mut start = Plan::new(Random);
    let probe = search.classify_sites(&start)?;
    let test_count = search.test_count(&probe);
    if let Some(site) = test_count {
        start = start.with(site, Rule { pattern: First, cap: Cap::Fixed(1) });
        search.classify_sites(&start)?;
    }
    start = search.sizes.iter().fold(start, |plan, &site| plan.with_pattern(site, First));
    let start = search.with_theme(&start, &probe, THEMES[0]);
    let start = search.rehearse(start)?;
    let Some(first) = search.repair(start)? else { return Ok(Vec::new()) };
    let first = search.lengthen_texts(first)?;

    // The other themes get a budget of their own, because they need only a few attempts.
    (search.attempts, search.items) = (0, 0);
    let mut hashes = HashSet::from([first.attempt.hash]);
    let mut plans = vec![first.plan.clone()];
    for (seed, &theme) in (1..).zip(&THEMES[1..]) {
        let mut plan = Plan { seed, ..search.with_theme(&first.plan, &first.attempt, theme) };
        if let Some(site) = test_count.filter(|_| seed == LIMIT_CASE_COUNT - 1) {
            plan = plan.with(site, Rule { pattern: First, cap: Cap::None });
        }
        let found = search.fall_back(plan, &first.plan)?;
        plans.extend(
            found.filter(|found| hashes.insert(found.attempt.hash)).map(|found| found.plan),
        );
    }
    Ok(plans)
}

struct Search<'a> {
    run: &'a mut RunPlan<'a>,
    /// The numbers in the source that may bound a length, the largest first.
    lengths: Vec<i64>,
    /// The sites that decide how much more is read, in the order of the input.
    sizes: Vec<SiteId>,
    /// The other numbers that are read only once.
    single_values: Vec<SiteId>,
    attempts: usize,
    items: u64,
}

struct Tried {
    plan: Plan,
    attempt: Attempt,
}

impl Search<'_> {
    fn attempt(&mut self, plan: &Plan, mode: Mode) -> Result<Attempt> {
        if self.attempts >= MAX_ATTEMPTS || self.items >= MAX_ITEMS {
            return Ok(Attempt::default());
        }
        let mut attempt = (self.run)(plan, mode)?;
        attempt.sites.sort_by_key(|site| site.first_step);
        self.attempts += 1;
        // A validator that gives no report may have used up a whole time limit.
        self.items +=
            if attempt.ending == Ending::NoReport { MAX_ITEMS / 2 } else { attempt.items };
        Ok(attempt)
    }

    fn try_plan(&mut self, plan: Plan) -> Result<Tried> {
        Ok(Tried { attempt: self.attempt(&plan, Mode::Try)?, plan })
    }

    /// Raises each number of a probe in turn, to see whether the input grows.
    fn classify_sites(&mut self, plan: &Plan) -> Result<Attempt> {
        let probe = self.attempt(plan, Mode::Probe)?;
        (self.sizes, self.single_values) = (Vec::new(), Vec::new());
        for site in probe.sites.iter().filter(|site| !site.is_text) {
            let raised = self.attempt(&plan.with_pattern(site.id, Largest), Mode::Probe)?;
            // A site in one branch of a loop may be reached only once in a probe.
            let encloses_it = |other: &Site| {
                other.first_step < site.first_step && site.first_step < other.last_step
            };
            let is_single = site.calls == 1 && !probe.sites.iter().any(encloses_it);
            let growth = if is_single { 1 } else { GROWTH_OF_A_SIZE };
            // A first number is usually a size, even if only a later check shows what it counts.
            let is_leading = is_single
                && site.id == probe.sites[0].id
                && probe.sites.iter().any(|other| other.calls > 1 || other.is_text);
            if raised.items >= probe.items + growth || is_leading {
                self.sizes.push(site.id);
            } else if is_single {
                self.single_values.push(site.id);
            }
        }
        Ok(probe)
    }

    /// Returns the site that counts the tests of a file, if each of them has a size of its own.
    /// Most cases then have one test, because their sizes often share a limit.
    fn test_count(&self, probe: &Attempt) -> Option<SiteId> {
        let first = probe.sites.first().filter(|site| site.calls == 1)?;
        let is_named_t = (first.id as u8 & 127).eq_ignore_ascii_case(&b't');
        let has_inner_size = (probe.sites.iter())
            .any(|site| site.calls > 1 && (self.sizes.contains(&site.id) || site.is_open));
        ((probe.has_tests || is_named_t) && has_inner_size).then_some(first.id)
    }

    fn with_theme(&self, plan: &Plan, attempt: &Attempt, theme: Theme) -> Plan {
        let mut plan = Plan { default_pattern: theme.lists, ..plan.clone() };
        for run in attempt.runs() {
            for (position, site) in
                run.iter().enumerate().filter(|(_, site)| !self.sizes.contains(&site.id))
            {
                let pattern = if self.single_values.contains(&site.id) {
                    theme.single_values[usize::from(self.single_values.last() == Some(&site.id))]
                } else if site.is_text {
                    theme.texts
                } else if run.len() > 1 {
                    theme.pairs[usize::from(position >= run.len() / 2)]
                } else {
                    theme.lists
                };
                plan = plan.with_pattern(site.id, pattern);
            }
        }
        plan
    }

    /// Repairs the plan at a small size, where attempts are cheap, and returns it at its own size.
    fn rehearse(&mut self, full: Plan) -> Result<Plan> {
        let mut small = full.clone();
        for &site in self.sizes.iter().filter(|&&site| full.rule(site).cap == Cap::None) {
            small = small.with(site, Rule { pattern: First, cap: Cap::Fixed(REHEARSAL_SIZE) });
        }
        let Some(Tried { plan, .. }) = self.repair(small)? else { return Ok(full) };
        let scalars = self.sizes.iter().chain(&self.single_values);
        Ok(scalars.fold(plan, |plan, &site| plan.with(site, full.rule(site))))
    }

    /// Keeps making the change that gets furthest. Sizes are given up last.
    fn repair(&mut self, start: Plan) -> Result<Option<Tried>> {
        let mut best = self.try_plan(start)?;
        'changes: while !best.attempt.is_valid() {
            let Tried { plan, attempt } = &best;
            let sites = attempt.latest_sites();
            let (recent, earlier) = sites.split_at(sites.len().min(RECENT_SITES));
            let changes = |sites: &[&Site], rules: &dyn Fn(&Site) -> Vec<Rule>| {
                let mut ranked: Vec<(usize, Plan)> = Vec::new();
                for site in sites {
                    ranked.extend(
                        rules(site).into_iter().map(|rule| plan.with(site.id, rule)).enumerate(),
                    );
                }
                ranked.retain(|(_, changed)| changed != plan);
                ranked
            };
            let other_rules = |site: &Site| self.other_rules(site, plan.rule(site.id), attempt);
            let mut tiers = vec![changes(recent, &other_rules), changes(earlier, &other_rules)];
            // The mildest rule is tried on every site before any site gets a harsher one.
            tiers.iter_mut().for_each(|tier| tier.sort_by_key(|(rank, _)| *rank));
            tiers[0].extend([
                (0, with_ordered_corners(plan, attempt)),
                (0, with_small_values(plan, attempt)),
            ]);
            tiers.retain(|_| attempt.ending == Ending::Invalid);
            tiers.push(changes(&sites, &|site| {
                self.smaller_rules(site, plan.rule(site.id), attempt)
            }));

            let (progress, site_count) = (attempt.progress(), sites.len());
            for tier in tiers {
                for (_, plan) in tier {
                    let tried = self.try_plan(plan)?;
                    // Avoiding a whole branch of the validator only seems to get further.
                    let keeps_sites =
                        tried.attempt.sites.len() >= site_count || tried.attempt.is_valid();
                    if keeps_sites && tried.attempt.progress() > best.attempt.progress() {
                        best = tried;
                    }
                    if best.attempt.is_valid() {
                        break;
                    }
                }
                if best.attempt.progress() > progress {
                    continue 'changes;
                }
            }
            return Ok(None);
        }
        Ok(Some(best))
    }

    /// The rules that may satisfy a failed check without making the input much smaller.
    fn other_rules(&self, site: &Site, rule: Rule, attempt: &Attempt) -> Vec<Rule> {
        let with_pattern = |&pattern: &Pattern| Rule { pattern, ..rule };
        let with_cap = |cap| Rule { cap, ..rule };
        let earlier = self.numbers_before(site, attempt);
        let like_earlier = earlier.iter().map(|other| with_cap(Cap::ValueOf(other.id)));
        let one_less = [site].into_iter().chain(earlier.iter().copied());
        let one_less = one_less.map(|other| with_cap(Cap::Fixed(other.value.max(1) - 1)));

        if site.is_text {
            let patterns = [Ascending, Distinct, Largest, Smallest, First].iter().map(with_pattern);
            let lengths = self.lengths.iter().map(|&length| with_cap(Cap::Fixed(length)));
            like_earlier.chain(patterns).chain(lengths).collect()
        } else if self.sizes.contains(&site.id) {
            one_less.take(1).collect()
        } else if self.single_values.contains(&site.id) {
            let patterns = [Middle, Random, Small, Smallest].iter().map(with_pattern);
            one_less.chain(like_earlier).chain(patterns).collect()
        } else {
            let of_pairs: &[Pattern] = if site.starts_pair { &[Interval, Tree, Path] } else { &[] };
            let of_lists =
                &[Distinct, Unseen, Ascending, Descending, Small, Largest, Smallest, First];
            of_pairs.iter().chain(of_lists).map(with_pattern).chain(like_earlier).collect()
        }
    }

    /// The rules that make a size or a text smaller, the largest first.
    fn smaller_rules(&self, site: &Site, rule: Rule, attempt: &Attempt) -> Vec<Rule> {
        let earlier = self.numbers_before(site, attempt).into_iter().map(|other| other.value);
        let mut caps: BTreeSet<i64> = earlier.flat_map(|value| [value, value.max(1) - 1]).collect();
        if site.is_text {
            caps.extend([1, 10, 100]);
        } else if self.sizes.contains(&site.id) {
            caps.extend([1, site.value / 2, site.value / 10, site.value.max(0).isqrt()]);
            caps.retain(|&cap| cap < site.value);
        } else {
            caps.clear();
        }
        caps.into_iter().rev().map(|cap| Rule { cap: Cap::Fixed(cap), ..rule }).collect()
    }

    /// The latest sizes and single values that come before `site`, on which it may depend.
    fn numbers_before<'s>(&self, site: &Site, attempt: &'s Attempt) -> Vec<&'s Site> {
        let mut sites = attempt.latest_sites();
        sites.retain(|other| {
            let is_list = other.calls > 1 && !self.sizes.contains(&other.id);
            other.first_step < site.first_step && !other.is_text && (!is_list || site.is_text)
        });
        sites.truncate(RECENT_SITES);
        sites
    }

    /// Gives each text whose length is checked after it is read the longest valid length. A length
    /// counts only if the next one is invalid, because a validator may have no such check at all.
    fn lengthen_texts(&mut self, mut best: Tried) -> Result<Tried> {
        let open_sites = best.attempt.sites.iter().filter(|site| site.is_open);
        for site in open_sites.map(|site| site.id).collect::<Vec<_>>() {
            let rule = best.plan.rule(site);
            for length in self.lengths.clone().into_iter().filter(|_| rule.cap == Cap::None) {
                let of_length =
                    |length| best.plan.with(site, Rule { cap: Cap::Fixed(length), ..rule });
                let tried = self.try_plan(of_length(length))?;
                if tried.attempt.is_valid() {
                    if self.try_plan(of_length(length + 1))?.attempt.ending == Ending::Invalid {
                        best = tried;
                    }
                    break;
                }
            }
        }
        Ok(best)
    }

    /// Takes over the rules of `valid` until the plan is valid too: first those that it had to change
    /// for a list, and then the others, the latest site first.
    fn fall_back(&mut self, mut plan: Plan, valid: &Plan) -> Result<Option<Tried>> {
        loop {
            let tried = self.try_plan(plan)?;
            if tried.attempt.is_valid() {
                return Ok(Some(tried));
            }
            let mut sites = tried.attempt.latest_sites();
            sites.retain(|site| tried.plan.rule(site.id) != valid.rule(site.id));
            let was_changed = |site: &&&Site| {
                !self.single_values.contains(&site.id)
                    && !site.starts_pair
                    && valid.rule(site.id).pattern != Random
            };
            let Some(site) = sites.iter().find(was_changed).or(sites.first()) else {
                return Ok(None);
            };
            plan = tried.plan.with(site.id, valid.rule(site.id));
        }
    }
}

/// The first corner of a rectangle must often come before the second.
fn with_ordered_corners(plan: &Plan, attempt: &Attempt) -> Plan {
    let mut plan = plan.clone();
    for run in attempt.runs().filter(|run| run.len() > 3) {
        for (position, site) in run.iter().enumerate() {
            plan = plan.with_pattern(
                site.id,
                if position < run.len() / 2 { LowerHalf } else { UpperHalf },
            );
        }
    }
    plan
}

/// A bound on a sum is often met only if the values of several lists are small.
fn with_small_values(plan: &Plan, attempt: &Attempt) -> Plan {
    let is_large =
        |site: &&Site| site.value.unsigned_abs() > 1000 && plan.rule(site.id).pattern == Random;
    attempt
        .sites
        .iter()
        .filter(is_large)
        .fold(plan.clone(), |plan, site| plan.with_pattern(site.id, Small))
}

fn lengths_in(source: &str) -> Vec<i64> {
    const MAX_COUNT: usize = 8;
    let source = source.replace('\'', "");
    let words = source.split(|character: char| !character.is_ascii_alphanumeric());
    let numbers = words.flat_map(|word| word.trim_end_matches('L').parse::<f64>());
    let lengths: BTreeSet<i64> = numbers.map(|number| number as i64).collect();
    lengths.range(1..=MAX_LENGTH).rev().take(MAX_COUNT).copied().collect()
}
