//! Decides, for a whole module, which array each private and local object lies in, and which instances each function has.
//!
//! From the callees up, [`solve`] joins a function's classes as its callees join theirs, and gathers their uses. A class
//! that holds the function's own objects and reaches none of its parameters is then complete, and gets its regions. From
//! the kernels down, each call binds the callee's other classes to the caller's, and that is an instance.
//!
//! Arrays that are passed down deep calls can come in exponentially many combinations. If the linker finds a function
//! with [too many](Plan::has_too_many) instances, it plans again with that function as a *general* one.
//!
//! This reads only flows, and runs at each link.

mod arena;
mod regions;
mod solve;

use bitflags::bitflags;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(crate) use self::regions::{
    Binding, BindingId, Handle, LARGEST_REGION, Region, RegionId, TOO_LARGE, UNKNOWN_IMAGE,
};
use super::flow::{Class, Flow, Traits};
use super::shape::{ClassShape, Convergence, Modes, Shape};
use super::{FloatWidths, LIBRARY_PREFIX, Prepared, Settings};
use crate::ir::Position;

/// The definitions of a unit and of the library, by name.
pub(crate) type Lookup<'a> = dyn Fn(&str) -> Option<&'a Prepared> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub usize);

/// A function, a variable or an entry point.
pub(crate) struct Node<'a> {
    pub prepared: &'a Prepared,
    pub flow: &'a Flow,
    /// The name of the definition whose tokens its positions count.
    pub owner: &'a str,
    /// The node of each of its symbols.
    pub uses: Vec<NodeId>,
    state: solve::State,
}

/// A fault in the program, at a place in a node.
pub(crate) struct Objection {
    pub node: NodeId,
    pub at: Position,
    pub kind: ObjectionKind,
}

pub(crate) enum ObjectionKind {
    Undefined(String),
    Recursive(String),
    ConflictingTypes(String),
    Inexpressible(String),
}

/// A function with all that its classes are bound to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Instance {
    pub node: NodeId,
    /// For the classes of its parameters and its result.
    bindings: SmallVec<[BindingId; 4]>,
    /// The binding of the escaped class, which is each kernel's own.
    arena: Option<BindingId>,
    context: Context,
}

bitflags! {
    /// What a kernel decides for all that it reaches. An instance keeps only what makes a difference to it.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct Context: u8 {
        const COHERENT = 1;
        const FUSES = 1 << 1;
    }
}

pub(crate) struct Plan<'a> {
    lookup: &'a Lookup<'a>,
    settings: &'a Settings,
    /// The functions whose arguments all escape, so that one instance serves all a kernel's calls.
    general: FxHashSet<NodeId>,
    pub nodes: Vec<Node<'a>>,
    named: FxHashMap<&'a str, NodeId>,
    /// The functions that are nested in the definitions so far, with their owners.
    nested: FxHashMap<&'a str, (&'a Prepared, &'a str)>,
    pub regions: Vec<Region>,
    bindings: Vec<Binding>,
    binding_ids: FxHashMap<Binding, BindingId>,
    /// Where the escaped objects of a function begin in the private and the local region of an arena.
    frames: FxHashMap<(BindingId, NodeId), [u64; 2]>,
    /// Some initializer holds an address.
    has_relocations: bool,
    pub objections: Vec<Objection>,
}

impl<'a> Plan<'a> {
    pub fn new(lookup: &'a Lookup<'a>, settings: &'a Settings, general: FxHashSet<NodeId>) -> Self {
        let (nodes, named, nested, regions, bindings, binding_ids, frames, objections) = Default::default();
        Self {
            lookup,
            settings,
            general,
            nodes,
            named,
            nested,
            regions,
            bindings,
            binding_ids,
            frames,
            has_relocations: false,
            objections,
        }
    }

    pub fn node(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id.0]
    }

    /// One that the plan has come to.
    pub fn named(&self, name: &str) -> Option<NodeId> {
        self.named.get(name).copied()
    }

    /// Plans all that a kernel reaches. `None` if it is no kernel, or there are objections.
    pub fn entry_point(&mut self, kernel: &str) -> Option<Instance> {
        let kernel = self.reach(kernel)?;
        let Node { prepared, owner, .. } = *self.node(kernel);
        let flow = prepared.entry_flow.as_ref().filter(|_| self.objections.is_empty())?;
        let node = NodeId(self.nodes.len());
        self.nodes.push(Node { prepared, flow, owner, uses: vec![kernel], state: solve::State::Begun });
        self.solve(node);
        let traits = self.solution(node).traits;
        let arena = traits.contains(Traits::HAS_ESCAPED).then(|| self.arena(node));
        let mut context = Context::empty();
        context.set(Context::COHERENT, traits.contains(Traits::ORDERS_GLOBAL));
        context.set(Context::FUSES, self.settings.fuses);
        Some(Instance { node, bindings: SmallVec::new(), arena, context })
    }

    /// A function of the library, which has no pointers.
    pub fn library_function(&mut self, name: &str) -> Option<Instance> {
        let node = self.reach(name)?;
        Some(Instance { node, bindings: SmallVec::new(), arena: None, context: Context::empty() })
    }

    /// Whether a function should be made general. One instance for each array and each kernel is no cause for that.
    pub fn has_too_many(&self, node: NodeId, instances: usize) -> bool {
        instances > 64 + self.regions.len() + self.nodes.len() && !self.general.contains(&node)
    }

    /// The types for which an entry point must find out whether the driver fuses.
    pub fn trials(&self, entry_point: &Instance) -> FloatWidths {
        if self.settings.fuses { FloatWidths::empty() } else { self.solution(entry_point.node).fma_widths }
    }

    pub fn binding(&self, instance: &Instance, class: Class) -> &Binding {
        &self.bindings[self.binding_id(instance, class).0]
    }

    fn binding_id(&self, instance: &Instance, class: Class) -> BindingId {
        match self.solution(instance.node).roles[class.index()] {
            solve::Role::Escaped => instance.arena.unwrap_or(BindingId::NO_REGIONS),
            solve::Role::Passed(position) => instance.bindings[position],
            solve::Role::Own(binding) => binding,
        }
    }

    /// The instance that one of a flow's calls leads to.
    pub fn callee(&self, caller: &Instance, call: u32, fuses: bool) -> Instance {
        let node = self.solution(caller.node).callees[call as usize];
        let call = &self.node(caller.node).flow.calls[call as usize];
        let (flow, solution) = (self.node(node).flow, self.solution(node));
        let mut bindings = smallvec::smallvec![BindingId::NO_REGIONS; solution.passed_count];
        for (inner, outer) in solve::passed_classes(flow, call) {
            if let solve::Role::Passed(position) = solution.roles[inner.index()] {
                bindings[position] = self.binding_id(caller, outer);
            }
        }
        let mut context = caller.context;
        context.set(
            Context::FUSES,
            (fuses || context.contains(Context::FUSES)) && !solution.fma_widths.is_empty(),
        );
        if !solution.traits.contains(Traits::ACCESSES_GLOBAL) {
            context -= Context::COHERENT;
        }
        let arena = caller.arena.filter(|_| solution.traits.contains(Traits::HAS_ESCAPED));
        Instance { node, bindings, arena, context }
    }

    pub fn shape(&self, instance: &Instance) -> Shape {
        let Node { flow, prepared, .. } = *self.node(instance.node);
        let class_shape = |class| {
            let binding = self.binding(instance, Class(class));
            let [private, local] =
                binding.regions.map(|region| region.map(|region| self.regions[region.0].cells));
            let Binding { is_global, must_normalize, texel, .. } = *binding;
            let choices = binding.samplers.iter().filter(|_| binding.samplers.len() > 1);
            let sampler_choices = choices.map(|&(key, _)| key).collect();
            ClassShape { private, local, is_global, must_normalize, texel, sampler_choices }
        };
        let mut classes: Vec<ClassShape> = (0..flow.uses.len() as u32).map(class_shape).collect();
        if !flow.traits.contains(Traits::HAS_ESCAPED) {
            classes[Class::ESCAPED.index()] = ClassShape::default();
        }
        let is_library = prepared.name().starts_with(LIBRARY_PREFIX);
        let modes = Modes {
            is_coherent: instance.context.contains(Context::COHERENT)
                && flow.traits.contains(Traits::ACCESSES_GLOBAL),
            relocates: self.has_relocations && !is_library,
            guards_loads: self.settings.may_load_idly,
            fuses: instance.context.contains(Context::FUSES) && !flow.fma_widths.is_empty(),
            relaxed_math: self.settings.relaxed_math && !is_library,
            exact_division: self.settings.exact_division && !is_library,
            is_library,
        };
        let callees = self.solution(instance.node).callees.iter();
        let calls = callees.map(|&callee| match self.solution(callee).traits {
            traits if traits.contains(Traits::WAITS) => Convergence::Whole,
            traits if traits.contains(Traits::CONVERGES) => Convergence::Partial,
            _ => Convergence::None,
        });
        Shape { classes, offsets: self.offsets(instance), calls: calls.collect(), modes }
    }

    fn object(&mut self, node: NodeId, at: Position, message: &str) {
        self.objections.push(Objection { node, at, kind: ObjectionKind::Inexpressible(message.into()) });
    }
}
