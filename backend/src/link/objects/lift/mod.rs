//! Links objects for Vulkan. They are joined as for OpenCL, what the kernels reach is *lifted* back into the IR, and that
//! takes the way of a unit's own definitions.
//!
//! The Vulkan passes know only the forms that lowering makes, and trust them. So lifting checks each instruction, and
//! spells out the forms that other compilers use:
//!
//! - Every pointer points to bytes, and is cast where it is used. Compilers that guess pointees need not guess right.
//! - A struct or an array that is a value is a pointer to a private copy, which nothing changes.
//! - A variable that is only loaded and stored becomes SSA values, since images and samplers cannot be in memory.

mod aggregates;
mod blocks;
mod declarations;
mod function;
mod images;
mod library;
mod memory;
mod operations;
mod program;
mod signatures;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::AddressingModel;

use self::function::Lifter;
use self::program::{Item, Program};
use super::{Mention, ObjectError, split};
use crate::ir::Position;
use crate::link::{
    LinkError, LinkProblem, Module, ModuleKind, PreparedDefinitions, SourceLine, link_for_vulkan, marks,
};
use crate::target::opencl::Requirement;
use crate::target::vulkan::{LIBRARY_PREFIX, Prepared, Settings, prepare};

/// An error is a sentence about the function or the variable that is being lifted.
type Lifted<T> = Result<T, String>;

/// Joins objects into one program for Vulkan or, if `splits`, into one for each kernel as
/// [`link_objects_per_kernel`](super::link_objects_per_kernel) does. `host` is asked for the library and for objections.
pub fn link_objects_for_vulkan(
    objects: &[impl AsRef<[u8]>],
    splits: bool,
    host: &dyn PreparedDefinitions,
    settings: &Settings,
) -> Result<Vec<Module>, Vec<ObjectError>> {
    let (mut pool, reached) = super::join(objects, ModuleKind::Program)?;
    if pool.memory_model.as_ref().is_some_and(|model| model.word(0) != AddressingModel::Physical64 as u32) {
        return Err(vec![ObjectError::in_object(
            0,
            "it is for spirv32, and Vulkan's addresses have 64 bits",
        )]);
    }
    let entry_points = pool.entry_points.clone();
    let groups = match splits {
        true => split::groups(&mut pool, &entry_points),
        false => vec![(0..entry_points.len()).collect()],
    };
    let exact = format!("{}-cl-fp32-correctly-rounded-divide-sqrt", marks::BUILD_OPTION);
    let is_exact =
        pool.descriptions.iter().any(|&id| pool.definition(id).is_some_and(|mark| mark.text(0) == exact));
    let settings = &Settings { exact_division: settings.exact_division || is_exact, ..settings.clone() };
    let program = Program::new(&pool, &reached, &entry_points, settings);
    let definitions = Definitions::lift(&program, host)?;
    let link = |group: Vec<usize>| {
        let kernels: Vec<&str> = group.iter().map(|&index| &*entry_points[index].name).collect();
        let mut module = link_for_vulkan(&kernels, &definitions, settings)
            .map_err(|errors| errors.into_iter().map(|error| definitions.error(error)).collect::<Vec<_>>())?;
        // These positions are not tokens.
        module.requirements.capabilities.values_mut().for_each(|cause| *cause = None);
        Ok(module)
    };
    groups.into_iter().filter(|group| !group.is_empty()).map(link).collect()
}

struct Definitions<'a> {
    program: &'a Program<'a>,
    host: &'a dyn PreparedDefinitions,
    /// Each with the lines that its positions count.
    lifted: FxHashMap<&'a str, (Prepared, Vec<SourceLine>)>,
}

impl<'a> Definitions<'a> {
    fn lift(program: &'a Program<'a>, host: &'a dyn PreparedDefinitions) -> Result<Self, Vec<ObjectError>> {
        let (mut lifted, mut errors) = (FxHashMap::default(), Vec::new());
        let mut pending: Vec<&str> = program.entry_points.iter().rev().map(|entry| &*entry.name).collect();
        let mut seen: FxHashSet<&str> = pending.iter().copied().collect();
        while let Some(name) = pending.pop() {
            let item = program.items[name];
            match Lifter::lift(program, name, item) {
                Ok((definition, lines)) => {
                    let prepared = prepare(&definition, !lines.is_empty());
                    let used = prepared.references().filter_map(|name| program.items.get_key_value(name));
                    pending.extend(used.map(|(name, _)| &**name).filter(|name| seen.insert(name)));
                    lifted.insert(name, (prepared, lines));
                }
                Err(message) => errors.push(error_in(program, item, &message)),
            }
        }
        if errors.is_empty() { Ok(Self { program, host, lifted }) } else { Err(errors) }
    }

    fn error(&self, error: LinkError) -> ObjectError {
        let message = match error.problem {
            LinkProblem::Undefined(name) => format!("`{name}` is not defined"),
            LinkProblem::Recursive(name) => format!("`{name}` is called recursively"),
            LinkProblem::CyclicInitializer(name) => format!("the initializer of `{name}` holds its address"),
            LinkProblem::ConflictingTypes(name) => format!("`{name}` is not used as it is defined"),
            LinkProblem::UnmetRequirement(text) | LinkProblem::Inexpressible(text) => text,
        };
        match self.program.items.get(&error.definition) {
            Some(&item) => error_in(self.program, item, &message),
            None => ObjectError { message, symbol: None, places: Vec::new() },
        }
    }
}

fn error_in(program: &Program, item: Item, message: &str) -> ObjectError {
    let (name, object) = program.origin(item);
    ObjectError::about(&name, format!("in `{name}`, {message}"), [(object, Mention::Definition)])
}

impl PreparedDefinitions for Definitions<'_> {
    fn prepared(&self, name: &str) -> Option<&Prepared> {
        if name.starts_with(LIBRARY_PREFIX) {
            return self.host.prepared(name);
        }
        self.lifted.get(name).map(|(prepared, _)| prepared)
    }

    fn objection_to(&self, requirement: Requirement) -> Option<String> {
        self.host.objection_to(requirement)
    }

    fn lines(&self, definition: &str, positions: &[Position]) -> Vec<SourceLine> {
        let Some((_, lines)) = self.lifted.get(definition) else { return Vec::new() };
        let found = positions.iter().map(|at| lines.get(at.0 as usize).cloned());
        found.collect::<Option<_>>().unwrap_or_default()
    }
}
