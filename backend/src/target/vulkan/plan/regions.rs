//! Gives the objects of a complete class their places: side by side in one array for each address space.

use super::solve::{Role, Solution};
use super::{Node, NodeId, Plan};
use crate::target::vulkan::cells::{Cells, Texel, Uses};
use crate::target::vulkan::data::{NORMALIZED_COORDINATES, SamplerKey};
use crate::target::vulkan::flow::{Object, ObjectKind};
use crate::target::vulkan::generous_alignment;
use crate::target::vulkan::shape::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegionId(pub usize);

pub(crate) struct Region {
    /// The function that it belongs to, or for an arena the entry point.
    pub owner: NodeId,
    pub space: Space,
    pub cells: Cells,
    /// Of the objects whose sizes are known. The owner's `local` arguments come after them.
    pub bytes: u64,
    pub arguments: Vec<u32>,
}

/// Indices and tagged addresses reach this far.
pub(crate) const LARGEST_REGION: u64 = 1 << 30;
pub(crate) const TOO_LARGE: &str = "for Vulkan, a private or local array can have at most 1 GiB";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BindingId(pub(super) usize);

impl BindingId {
    /// That of a class whose pointers can lead only to global memory.
    pub(super) const NO_REGIONS: Self = Self(0);
}

/// What the members of a class lead to.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Binding {
    /// By [`Space`].
    pub regions: [Option<RegionId>; 2],
    pub is_global: bool,
    pub image: Option<Handle>,
    /// Code that has several to choose from tests for each.
    pub samplers: Vec<(SamplerKey, Handle)>,
    pub must_normalize: bool,
    pub texel: Texel,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Handle {
    /// Of an entry point, by its position.
    Argument(NodeId, u32),
    /// With the mask that its descriptor has.
    LiteralSampler(u32),
}

impl Binding {
    /// `owner` is the entry point, if it is an argument.
    pub(super) fn add_sampler(&mut self, owner: NodeId, key: SamplerKey) {
        let handle = match key {
            SamplerKey::Argument(ordinal) => Handle::Argument(owner, ordinal),
            SamplerKey::Literal(mask) if self.must_normalize => {
                Handle::LiteralSampler(mask | NORMALIZED_COORDINATES)
            }
            SamplerKey::Literal(mask) => Handle::LiteralSampler(mask),
        };
        if !self.samplers.contains(&(key, handle)) {
            self.samplers.push((key, handle));
        }
    }
}

/// Adds an object to some bytes, and gives its offset. One of no size still has an address of its own.
pub(super) fn allocate(bytes: &mut u64, size: u64, alignment: u64) -> u64 {
    let offset = bytes.checked_next_multiple_of(alignment).unwrap_or(u64::MAX);
    *bytes = offset.saturating_add(size.max(1));
    offset
}

impl Plan<'_> {
    pub(super) fn intern(&mut self, binding: Binding) -> BindingId {
        if self.bindings.is_empty() {
            self.bindings.push(Binding { is_global: true, ..Binding::default() });
            self.binding_ids.insert(self.bindings[0].clone(), BindingId::NO_REGIONS);
        }
        *self.binding_ids.entry(binding).or_insert_with_key(|binding| {
            self.bindings.push(binding.clone());
            BindingId(self.bindings.len() - 1)
        })
    }

    pub(super) fn region_of(
        &mut self,
        binding: &mut Binding,
        owner: NodeId,
        space: Space,
        uses: Uses,
    ) -> &mut Region {
        let id = *binding.regions[space as usize].get_or_insert_with(|| {
            self.regions.push(Region {
                owner,
                space,
                cells: Cells::choose(uses),
                bytes: 0,
                arguments: Vec::new(),
            });
            RegionId(self.regions.len() - 1)
        });
        &mut self.regions[id.0]
    }

    /// `roles` has those of the other classes, at their leaders.
    pub(super) fn bind_own_classes(
        &mut self,
        node: NodeId,
        leaders: &[usize],
        mut roles: Vec<Option<Role>>,
        solution: &mut Solution,
    ) {
        let flow = self.node(node).flow;
        self.intern(Binding::default());
        let binding = |uses: &Uses| Binding {
            is_global: uses.is_global,
            must_normalize: uses.must_normalize,
            texel: uses.texel.unwrap_or_default(),
            ..Binding::default()
        };
        let mut bindings: Vec<Binding> = solution.uses.iter().map(binding).collect();
        let mut frame = [0; 2];
        for object in &flow.objects {
            let class = leaders[object.class.index()];
            solution.offsets.push(match (roles[class], object.kind) {
                (None, _) => self.place(node, object, &mut bindings[class], solution.uses[class]),
                (_, ObjectKind::Memory { space, size, alignment }) => {
                    allocate(&mut frame[space as usize], size, generous_alignment(size, alignment))
                }
                (_, ObjectKind::Image(_)) => {
                    self.object_at(node, object, UNKNOWN_IMAGE);
                    0
                }
                (_, ObjectKind::LocalArgument(_) | ObjectKind::Sampler(_)) => 0,
            });
        }
        for &leader in leaders {
            let own = || Role::Own(self.intern(std::mem::take(&mut bindings[leader])));
            solution.roles.push(*roles[leader].get_or_insert_with(own));
        }
    }

    fn place(&mut self, node: NodeId, object: &Object, binding: &mut Binding, uses: Uses) -> u64 {
        match object.kind {
            ObjectKind::Memory { space, size, alignment } => {
                let region = self.region_of(binding, node, space, uses);
                let offset = allocate(&mut region.bytes, size, alignment.max(region.cells.cell.bytes()));
                let bytes = region.bytes;
                self.check_size(node, object, bytes);
                return offset;
            }
            ObjectKind::LocalArgument(ordinal) => {
                self.region_of(binding, node, Space::Local, uses).arguments.push(ordinal);
            }
            ObjectKind::Image(ordinal) => {
                if binding.image.replace(Handle::Argument(node, ordinal)).is_some() {
                    self.object_at(node, object, UNKNOWN_IMAGE);
                }
            }
            ObjectKind::Sampler(key) => binding.add_sampler(node, key),
        }
        0
    }

    pub(super) fn check_size(&mut self, node: NodeId, object: &Object, bytes: u64) {
        if bytes > LARGEST_REGION {
            self.object_at(node, object, TOO_LARGE);
        }
    }

    fn object_at(&mut self, node: NodeId, object: &Object, message: &str) {
        let Node { prepared, .. } = *self.node(node);
        self.object(node, prepared.ir.instructions[object.value].at, message);
    }
}

pub(crate) const UNKNOWN_IMAGE: &str =
    "for Vulkan, an image can be passed to functions, but not stored or chosen at run time";
