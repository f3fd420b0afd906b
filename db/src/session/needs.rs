//! Finds the line that makes a module need a capability.

use spvc_frontend::scope::Place;
use spvc_frontend::syntax::TokenIndex;

use super::{Member, Session, UnitId};
use crate::diagnostics::locate;
use crate::interruption::catch_cancellation;
use crate::queries::Linker;
use crate::{Location, Need};

impl Session {
    /// Where the source first needs something that the unit's latest compilation lists. The first request
    /// preprocesses a part of the unit again. `None` if no source is responsible, if that compilation is out of
    /// date, or on a cancellation.
    pub fn locate_need(&self, unit: UnitId, need: &Need) -> Option<Location> {
        let mut location = None;
        let find = || location = self.members_of(&unit).find_map(|member| self.locate_in(member, need));
        catch_cancellation(find).ok()?;
        location
    }

    fn locate_in(&self, member: &Member, wanted: &Need) -> Option<Location> {
        let compilation = member.memory.lock().current.as_ref()?.0.clone();
        let mut needs = compilation.modules.iter().flat_map(|module| &module.needs);
        let own = || needs.find(|need| need.capability == wanted.capability)?.cause.as_ref();
        let cause @ (definition, token) = wanted.cause.as_ref().or_else(own)?;
        compilation.located_causes.get_or_find(cause, || {
            let item = Linker::new(&self.db, member.unit).item_of(definition)?;
            locate::at(&self.db, member.unit, Place { item, token: TokenIndex(*token) })
        })
    }
}
