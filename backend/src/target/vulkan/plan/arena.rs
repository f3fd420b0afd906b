//! The objects whose addresses escape into memory or integers lie in one region for each space, the kernel's *arena*. A
//! pointer that comes back from there is then an offset, and needs no search for its object.
//!
//! A function's objects are together, as a frame. Nothing recurses, so each frame has a fixed place, after those of all
//! its callers.

use rustc_hash::FxHashMap;

use super::regions::{Binding, BindingId, allocate};
use super::solve::Role;
use super::{Instance, NodeId, Plan};
use crate::analysis::postorder;
use crate::target::vulkan::flow::{Class, ObjectKind, Traits};
use crate::target::vulkan::generous_alignment;
use crate::target::vulkan::shape::Space;

impl Plan<'_> {
    pub(super) fn arena(&mut self, entry_point: NodeId) -> BindingId {
        let callees = |node: usize| self.solution(NodeId(node)).callees.iter().map(|callee| callee.0);
        let mut order = postorder([entry_point.0], self.nodes.len(), callees);
        order.retain(|&node| self.solution(NodeId(node)).traits.contains(Traits::HAS_ESCAPED));
        let uses = self.solution(entry_point).uses[Class::ESCAPED.index()];

        let mut binding =
            Binding { is_global: true, must_normalize: uses.must_normalize, ..Binding::default() };
        let (mut frames, mut callers_ends) = (Vec::new(), FxHashMap::default());
        let mut local_end = 0;
        for node in order.into_iter().rev().map(NodeId) {
            // Other work-items may still use a callee's local memory after it has returned, so none of that is reused.
            let mut ends = [callers_ends.get(&node).copied().unwrap_or(0), local_end];
            let starts = [Space::Private, Space::Local].map(|space| {
                let (size, alignment) = self.frame_size(node, space);
                if size == 0 { 0 } else { allocate(&mut ends[space as usize], size, alignment) }
            });
            for object in &self.node(node).flow.objects {
                match (self.solution(node).roles[object.class.index()], object.kind) {
                    (Role::Escaped, ObjectKind::Memory { space, .. }) => {
                        let region = self.region_of(&mut binding, entry_point, space, uses);
                        region.bytes = region.bytes.max(ends[space as usize]);
                        self.check_size(node, object, ends[space as usize]);
                    }
                    (Role::Escaped, ObjectKind::LocalArgument(ordinal)) => {
                        self.region_of(&mut binding, entry_point, Space::Local, uses).arguments.push(ordinal);
                    }
                    (Role::Escaped, ObjectKind::Sampler(key)) => binding.add_sampler(node, key),
                    _ => {}
                }
            }
            local_end = ends[Space::Local as usize];
            for &callee in &self.solution(node).callees {
                let end = callers_ends.entry(callee).or_insert(0);
                *end = ends[Space::Private as usize].max(*end);
            }
            frames.push((node, starts));
        }
        let arena = self.intern(binding);
        self.frames.extend(frames.into_iter().map(|(node, starts)| ((arena, node), starts)));
        arena
    }

    /// With its alignment.
    fn frame_size(&self, node: NodeId, wanted: Space) -> (u64, u64) {
        let solution = self.solution(node);
        let mut frame = (0, 1);
        for (object, offset) in self.node(node).flow.objects.iter().zip(&solution.offsets) {
            if let ObjectKind::Memory { space, size, alignment } = object.kind
                && space == wanted
                && solution.roles[object.class.index()] == Role::Escaped
            {
                frame =
                    (offset.saturating_add(size.max(1)), generous_alignment(size, alignment).max(frame.1));
            }
        }
        frame
    }

    /// Where each object of an instance begins in its region.
    pub(super) fn offsets(&self, instance: &Instance) -> Vec<u32> {
        let solution = self.solution(instance.node);
        let frame = instance.arena.and_then(|arena| self.frames.get(&(arena, instance.node)));
        let objects = self.node(instance.node).flow.objects.iter().zip(&solution.offsets);
        let offsets = objects.map(|(object, &offset)| {
            match (solution.roles[object.class.index()], object.kind, frame) {
                (Role::Escaped, ObjectKind::Memory { space, .. }, Some(starts)) => {
                    starts[space as usize] + offset
                }
                _ => offset,
            }
        });
        offsets.map(|offset| offset as u32).collect()
    }
}
