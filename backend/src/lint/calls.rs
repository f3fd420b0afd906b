//! Combines functions' summaries, callees first, to find the barriers that only some work-items reach, and the
//! races that span calls.

use rustc_hash::FxHashMap;

use super::race::Callee;
use super::{Call, Certainty, Group, Hazard, Summary, race};
use crate::analysis::uniformity::{Dependence, PARAMETERS, RESULTS};
use crate::ir::Position;

/// Through how many calls a result is followed.
const MAX_DEPTH: u32 = 8;

pub struct Calls<'a, F> {
    /// Asked only for the functions that matter, since a summary may have to be made.
    summary_of: F,
    /// For the functions that reach a barrier or a collective function of each kind of group: the parameters
    /// that decide whether they do.
    demands: FxHashMap<&'a str, [Option<Dependence>; 2]>,
    /// What the followed calls of each function give.
    results: FxHashMap<(&'a str, usize), Dependence>,
}

impl<'a, F: Fn(&str) -> Option<&'a Summary>> Calls<'a, F> {
    pub fn new(summary_of: F) -> Self {
        Self { summary_of, demands: FxHashMap::default(), results: FxHashMap::default() }
    }

    /// Whether a function that has been visited needs all of a group to call it.
    pub fn is_collective(&self, name: &str) -> bool {
        self.demands.contains_key(name)
    }

    /// The hazards in a function whose collective callees have been visited.
    pub fn visit(&mut self, name: &'a str, wants_likely_races: bool) -> Vec<(Position, Hazard)> {
        let Some(summary) = (self.summary_of)(name) else { return Vec::new() };
        let own =
            summary.collectives.iter().map(|&(at, group, guard)| (at, group, guard, guard.dependence, None));
        let mut sites: Vec<_> = own.collect();
        for call in &summary.calls {
            let demands = self.demands.get(&*call.callee).copied().unwrap_or_default();
            for (group, demand) in [Group::Work, Group::Sub].into_iter().zip(demands) {
                let Some(mut dependence) = demand.map(|demand| call.in_caller(demand)) else { continue };
                dependence |= call.guard.dependence;
                sites.push((call.at, group, call.guard, dependence, Some(&call.callee)));
            }
        }

        let mut hazards = summary.hazards.clone();
        if let Some(body) = &summary.body {
            let callee = |name: &str| self.callee(name);
            if summary.passes_local_memory {
                hazards.extend(race::find(body, Certainty::Certain, &callee));
            }
            if wants_likely_races && !hazards.iter().any(|(_, hazard)| matches!(hazard, Hazard::Race(_))) {
                hazards.extend(race::find(body, Certainty::Possible, &callee));
            }
        }
        for (at, group, guard, dependence, callee) in sites {
            let dependence = self.without_results(name, summary, dependence, 0);
            let certainty = dependence.varies_in(group);
            if let Some(certainty) = certainty {
                let is_to_blame =
                    self.without_results(name, summary, guard.dependence, 0).varies_in(group).is_some();
                let branch = guard.branch.filter(|_| is_to_blame);
                hazards.push((at, Hazard::Divergence { group, certainty, callee: callee.cloned(), branch }));
            }
            // The callers are not told again of what is certainly wrong.
            if certainty != Some(Certainty::Certain) {
                *self.demands.entry(name).or_default()[group as usize].get_or_insert_default() |=
                    dependence.only(PARAMETERS);
            }
        }
        hazards
    }

    fn callee(&self, name: &str) -> Callee<'a> {
        match (self.summary_of)(name).map(|summary| summary.body.as_deref()) {
            Some(Some(body)) => Callee::Followed(body),
            Some(None) if !self.is_collective(name) => Callee::WithoutBarrier,
            _ => Callee::Unknown,
        }
    }

    fn without_results(
        &mut self,
        name: &'a str,
        summary: &'a Summary,
        dependence: Dependence,
        depth: u32,
    ) -> Dependence {
        dependence.substitute(RESULTS, |index| {
            if let Some(&known) = self.results.get(&(name, index)) {
                return known;
            }
            // In a loop, a call's arguments may depend on its own result.
            self.results.insert((name, index), Dependence::default());
            let call = &summary.calls[summary.followed_calls[index]];
            let callee = if depth < MAX_DEPTH { (self.summary_of)(&call.callee) } else { None };
            let Some(callee) = callee else { return Dependence::default() };
            let returned = self.without_results(&call.callee, callee, callee.result, depth + 1);
            let result = self.without_results(name, summary, call.in_caller(returned), depth);
            self.results.insert((name, index), result);
            result
        })
    }
}

impl Call {
    /// Puts the arguments in the place of the callee's parameters.
    fn in_caller(&self, dependence: Dependence) -> Dependence {
        dependence.substitute(PARAMETERS, |index| self.arguments.get(index).copied().unwrap_or_default())
    }
}
