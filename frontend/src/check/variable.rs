//! Declarations of variables: which address space each is in, and what may initialize it (OpenCL C 6.7).
//! The checks and the placing serve C++ too, whose objects and initializers are in `cpp/statements/local.rs` and
//! `cpp/declarations/variable.rs`.

use super::{Checker, Declaration, Draft, Storage};
use crate::check::scopes::Meaning;
use crate::diagnostic::{errors, warnings};
use crate::index::Usage;
use crate::scope::{CVariable, Entity, Header, Linkage, VariableDeclaration};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::tree::{Constant, LocalId, Static, StaticId, StmtId, StmtKind, is_immutable};
use crate::types::{AddressSpace, Opaque, Qualifiers, Type};

/// A variable that is declared, and whose initializer comes next.
pub(crate) struct PendingVariable {
    name: Symbol,
    at: TokenIndex,
    /// With its address space.
    pub ty: Type,
    alignment: Option<u64>,
    home: Home,
}

#[derive(Clone, Copy)]
enum Home {
    Local(LocalId),
    Static(StaticId),
    /// At file scope. Under `extern` it has no linkage of its own.
    Program(Option<Linkage>),
    /// An `extern` declaration in a block.
    Elsewhere,
    /// A block variable in a function, which is only a name for its block.
    Block {
        is_static: bool,
    },
    /// Its declaration was refused.
    Nowhere,
}

impl PendingVariable {
    /// Whether the file scope has to check the initializer, since other declarations may depend on it.
    pub fn is_read_by_file_scope(&self) -> bool {
        matches!(self.ty.as_array(), Some((_, None))) || self.is_foldable()
    }

    /// An array is not, so that editing a table recompiles nothing else.
    fn is_foldable(&self) -> bool {
        !self.ty.is_array() && self.ty.as_opaque().is_none() && is_immutable(self.ty)
    }
}

impl Checker<'_> {
    /// The rules that hold wherever a variable is, and whatever initializes it.
    pub(super) fn check_variable(&mut self, declaration: &Declaration, has_initializer: bool) {
        let Declaration { name, at, ty, storage, attributes, .. } = *declaration;
        let may_be_inline = self.scopes.is_cpp() && !self.scopes.is_in_block();
        if declaration.is_kernel || !may_be_inline {
            self.forbid_function_specifiers(declaration);
        }
        self.check_storage_version(declaration);
        if attributes.linkage_name.is_some() && attributes.linkage_name != name {
            self.log.error(at, errors::asm_name_on_variable());
        }
        self.types().require_half_arithmetic(ty.innermost(), at, "a `half` variable");
        match storage {
            Some(Storage::Automatic) if !self.scopes.is_in_block() => {
                self.log.reject(at, errors::automatic_at_file_scope())
            }
            Some(Storage::Extern) if self.scopes.is_in_block() && has_initializer => {
                self.log.reject(at, errors::extern_initializer_in_block())
            }
            // In C++ that is how a constant gets external linkage.
            Some(Storage::Extern) if has_initializer && !ty.qualifiers().contains(Qualifiers::CONST) => {
                _ = self.log.warn(at, warnings::extern_initializer())
            }
            _ => {}
        }
    }

    /// Declares a variable of C, whose scope begins before its initializer.
    pub fn begin_variable(
        &mut self,
        name: Symbol,
        declaration: &Declaration,
        has_initializer: bool,
    ) -> PendingVariable {
        let Declaration { at, storage, .. } = *declaration;
        self.check_variable(declaration, has_initializer);
        let (at_file_scope, is_static) = (!self.scopes.is_in_block(), self.scopes.outlives_call(declaration));
        let mut ty = self.place_variable(declaration, is_static).unwrap_or(Type::ERROR);
        ty = ty.or_in_space(AddressSpace::Private);
        if has_initializer && ty.is_atomic() && ty.space() != Some(AddressSpace::Global) {
            self.log.error(at, errors::atomic_initializer()).help("call `atomic_init`");
        }
        let home = match (storage, ty.space()) {
            _ if ty.as_block().is_some() && at_file_scope => Home::Program(Some(Linkage::Internal)),
            _ if ty.as_block().is_some() => Home::Block { is_static },
            (Some(Storage::Extern), _) if at_file_scope => Home::Program(None),
            (Some(_), _) if at_file_scope => Home::Program(Some(Linkage::Internal)),
            (None, _) if at_file_scope => Home::Program(Some(Linkage::External)),
            (Some(Storage::Extern), _) => Home::Elsewhere,
            (_, Some(AddressSpace::Private)) => Home::Local(self.add_local(Some(name), ty, at)),
            _ => Home::Static(self.tree.add(Static {
                name: Some(name),
                ty,
                alignment: 1,
                value: None,
                variable: None,
                at,
            })),
        };
        let mut variable =
            PendingVariable { name, at, ty, alignment: declaration.attributes.alignment, home };
        match home {
            Home::Local(local) => {
                self.tree[local].alignment = self.variable_alignment(&variable);
                self.bind(name, Meaning::Local(local), at);
            }
            Home::Static(id) => {
                self.tree[id].alignment = self.variable_alignment(&variable);
                self.bind(name, Meaning::Static(id), at);
            }
            Home::Program(linkage) => {
                if name == sym::MAIN && linkage != Some(Linkage::Internal) {
                    self.log.warn(at, warnings::variable_named_main());
                }
                self.keep_cautions(name, declaration.attributes.cautions);
                self.declare_in_program(&mut variable)
            }
            Home::Elsewhere => self.declare_extern_in_block(&variable),
            Home::Block { .. } | Home::Nowhere => {}
        }
        self.noting(|notes| {
            notes.name(
                name,
                at,
                if storage == Some(Storage::Extern) { Usage::Declaration } else { Usage::Definition },
            )
        });
        variable
    }

    /// The variable's type with its address space, unless it cannot be there.
    pub(super) fn place_variable(&mut self, declaration: &Declaration, is_static: bool) -> Option<Type> {
        use AddressSpace::*;
        let ty = declaration.object_type();
        let default = if is_static { self.dialect.program_scope_space() } else { Some(Private) };
        let is_outermost_in_kernel =
            self.scopes.function().is_some_and(Header::is_kernel) && self.scopes.depth() == 1;
        let problem = match (ty.innermost().as_opaque(), ty.space().or(default)) {
            _ if ty.holds_error() => return None,
            (Some(Opaque::Image(..)), _) => errors::image_variable(),
            (Some(Opaque::Pipe(..)), _) => errors::pipe_variable(),
            (Some(Opaque::Block(_)), _) if declaration.storage == Some(Storage::Extern) => {
                errors::extern_block()
            }
            (Some(Opaque::Block(_)), _) => return Some(ty.in_space(Constant)),
            (Some(Opaque::DeviceEvent | Opaque::Reservation), _) if is_static => {
                errors::static_event_or_reservation()
            }
            (Some(Opaque::Sampler), _) => match ty.space() {
                Some(Constant) => return Some(ty),
                None if is_static && ty.qualifiers().contains(Qualifiers::CONST) => {
                    return Some(ty.in_space(Constant));
                }
                None | Some(Private) if !is_static => return Some(ty),
                None | Some(Private) => errors::mutable_static_sampler(),
                Some(_) => errors::sampler_address_space(),
            },
            (Some(Opaque::Event), space) if is_static || space != Some(Private) => {
                errors::event_address_space()
            }
            (_, Some(space @ Constant)) if is_static => return Some(ty.in_space(space)),
            (_, Some(space @ Global)) if is_static && default.is_some() => return Some(ty.in_space(space)),
            _ if is_static && default.is_some() => errors::static_address_space(),
            _ if is_static => {
                self.log
                    .error(declaration.at, errors::static_not_in_constant())
                    .help("add `constant`, or use `-cl-std=CL2.0` for variables in global memory");
                return None;
            }
            (_, Some(space @ Private)) => return Some(ty.in_space(space)),
            (_, Some(Constant | Local)) if is_outermost_in_kernel => return Some(ty),
            (_, Some(Constant | Local)) => errors::kernel_scope_variable(),
            _ => errors::automatic_address_space(),
        };
        self.log.error(declaration.at, problem);
        None
    }

    fn declare_extern_in_block(&mut self, variable: &PendingVariable) {
        let PendingVariable { name, at, ty, .. } = *variable;
        let variable = match self.scopes.file_entity(name) {
            Some(Entity::CVariable(earlier))
                if earlier.ty.is_compatible(ty) && earlier.ty.space() == ty.space() =>
            {
                earlier
            }
            earlier => {
                if earlier.is_some() {
                    self.log.error_for(&[ty], at, errors::extern_mismatch(name));
                }
                CVariable { ty, alignment: self.variable_alignment(variable), value: None }
            }
        };
        self.bind(name, Meaning::Entity(Entity::CVariable(variable)), at);
    }

    fn declare_in_program(&mut self, variable: &mut PendingVariable) {
        let declaration = self.program_declaration(variable);
        match self.scopes.builder().declare_variable(declaration) {
            Ok(ty) => variable.ty = ty,
            Err(diagnostic) => {
                self.log.report(diagnostic);
                variable.home = Home::Nowhere;
            }
        }
    }

    fn program_declaration(&mut self, variable: &PendingVariable) -> VariableDeclaration {
        let PendingVariable { name, ty, at, home, .. } = *variable;
        let linkage = if let Home::Program(linkage) = home { linkage } else { None };
        let earlier = if let Some(Entity::CVariable(earlier)) = self.scopes.file_entity(name) {
            earlier.alignment
        } else {
            1
        };
        VariableDeclaration {
            name,
            ty,
            at,
            alignment: self.variable_alignment(variable).max(earlier),
            linkage,
        }
    }

    fn variable_alignment(&mut self, variable: &PendingVariable) -> u64 {
        let layout = self.layout(variable.ty).or_else(|| self.layout(variable.ty.innermost()));
        layout.map_or(1, |layout| layout.alignment).max(variable.alignment.unwrap_or(1))
    }

    /// Completes a variable's type, which its storage needs. Returns whether that could be done.
    fn complete_variable(&mut self, variable: &mut PendingVariable, draft: Option<&Draft>) -> bool {
        if let Some(draft) = draft {
            variable.ty = self.completed(variable.ty, draft, variable.at).or_in_space(AddressSpace::Private);
        }
        let is_complete = self.layout(variable.ty).is_some();
        if !is_complete {
            self.require_layout(variable.ty, variable.at, &format!("`{}`", variable.name));
            variable.ty = Type::ERROR.in_space(AddressSpace::Private);
        }
        is_complete
    }

    pub(super) fn report_local_memory_initializer(&mut self, at: TokenIndex) {
        self.log
            .error(at, errors::local_memory_initializer())
            .help("let one work-item assign to it, and let all call `barrier` before they use it");
    }

    fn require_initializer(&mut self, variable: &PendingVariable) {
        if variable.ty.space() == Some(AddressSpace::Constant) {
            self.log.error(variable.at, errors::uninitialized_constant(variable.name));
        }
    }

    /// Ends a declaration in a block, and gives the statement that initializes the variable, if it needs one.
    pub fn end_block_variable(
        &mut self,
        mut variable: PendingVariable,
        draft: Option<Draft>,
    ) -> Option<StmtId> {
        let at = variable.at;
        match variable.home {
            Home::Local(local) => {
                self.complete_variable(&mut variable, draft.as_ref());
                let alignment = self.variable_alignment(&variable);
                let stored = &mut self.tree[local];
                (stored.ty, stored.alignment) = (variable.ty, alignment);
                if let Some(Draft::Value(value)) = draft
                    && variable.is_foldable()
                    && variable.ty.underlying().shape().is_some()
                    && let Some(value) = self.evaluate(value)
                {
                    self.tree.constant_locals.insert(local, value);
                }
                if draft.is_none() && (variable.ty.is_aggregate() || is_immutable(variable.ty)) {
                    self.warn_of_unset_constant(variable.name, variable.ty, at);
                }
                let initializer = self.private_initializer(draft?);
                let initializer = self.tree.add(initializer);
                return Some(self.tree.statement(StmtKind::Initialize(local, initializer), at));
            }
            Home::Static(id) => {
                self.complete_variable(&mut variable, draft.as_ref());
                let value = match (variable.ty.space() == Some(AddressSpace::Local), &draft) {
                    (true, None) => None,
                    (true, Some(_)) => {
                        self.report_local_memory_initializer(at);
                        None
                    }
                    (false, Some(draft)) => Some(self.static_value(draft)),
                    (false, None) => {
                        self.require_initializer(&variable);
                        Some(Constant::Zero)
                    }
                };
                let alignment = self.variable_alignment(&variable);
                let stored = &mut self.tree[id];
                (stored.ty, stored.alignment, stored.value) = (variable.ty, alignment, value);
            }
            Home::Block { is_static } => {
                if draft.is_none() {
                    self.require_initializer(&variable);
                }
                return self.name_block(variable.name, draft.as_ref(), is_static, at);
            }
            Home::Elsewhere | Home::Program(_) | Home::Nowhere => {}
        }
        None
    }

    /// Ends a declaration at file scope. `initializer` is the first token of one, and the draft is there if
    /// [`PendingVariable::is_read_by_file_scope`]. The diagnostics from `reported` on are about that draft.
    pub fn end_program_variable(
        &mut self,
        mut variable: PendingVariable,
        initializer: Option<TokenIndex>,
        draft: Option<Draft>,
        reported: usize,
    ) {
        match (variable.home, initializer) {
            (Home::Program(Some(_)), None) => {
                self.require_initializer(&variable);
                if variable.ty.is_array() || self.complete_variable(&mut variable, None) {
                    let declaration = self.program_declaration(&variable);
                    self.scopes.builder().define_tentatively(declaration);
                }
            }
            (Home::Program(_), Some(initializer)) => {
                let value =
                    draft.as_ref().filter(|_| variable.is_foldable()).map(|draft| self.static_value(draft));
                let value = value.filter(Constant::is_self_contained);
                if self.complete_variable(&mut variable, draft.as_ref())
                    && !self.log.has_errors_since(reported)
                {
                    // The initializer is checked again as a definition, which gives its warnings.
                    self.log.truncate(reported);
                    let declaration = self.program_declaration(&variable);
                    let outcome = self.scopes.builder().define_variable(declaration, value, initializer);
                    self.log.report_failure(outcome);
                }
            }
            _ => {}
        }
    }
}
