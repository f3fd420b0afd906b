//! Declarations of functions and their parameters, with the restrictions on kernels (OpenCL C 6.11).

use rustc_hash::FxHashSet;
use spvc_backend::LIBRARY_PREFIX;

use super::{Checker, Declaration, Storage};
use crate::check::scopes::Meaning;
use crate::diagnostic::errors;
use crate::dialect::{Family, Version};
use crate::lex::CallCautions;
use crate::mangle;
use crate::scope::{CFunction, Entity, FunctionDeclaration, KernelAttributes, Linkage, Parameter};
use crate::syntax::{Symbol, TokenIndex, sym};
use crate::types::{AddressSpace, Opaque, RecordId, Scalar, Type, TypeKind};

impl Checker<'_> {
    /// A parameter, with its type adjusted (C99 6.7.5.3).
    pub fn parameter(&mut self, declaration: &Declaration) -> Parameter {
        let Declaration { name, at, ty, brackets, .. } = *declaration;
        let ty = if self.scopes.is_cpp() { self.types().cpp_parameter_type(ty, at) } else { ty };
        self.forbid_function_specifiers(declaration);
        if declaration.storage.is_some_and(|storage| storage != Storage::Automatic) {
            self.log.error(at, errors::parameter_storage_class());
        }
        let ty = match (ty.as_array(), ty.kind()) {
            (Some((element, _)), _) => {
                // Unlike a pointer's target, an array is private unless it says otherwise.
                let space = self.dialect.space_of_address(AddressSpace::Private);
                let pointer = self.types().pointer_to(element.or_in_space(space), at);
                self.types().qualify(pointer, brackets, at)
            }
            (_, TypeKind::Function(_)) => self.types().pointer_to(ty, at),
            (_, TypeKind::Void) => self.log.invalid_type(at, errors::void_parameter()),
            (_, TypeKind::Error) => Type::ERROR,
            (_, TypeKind::Opaque(Opaque::Block(_))) => self.log.invalid_type(at, errors::block_parameter()),
            _ if ty.space().is_some_and(|space| space != AddressSpace::Private) => {
                self.log
                    .error(at, errors::parameter_address_space())
                    .help("only what a pointer points to can be elsewhere");
                Type::ERROR
            }
            _ => ty.without_space(),
        };
        self.types().require_half_arithmetic(ty, at, "a `half` parameter");
        let ty = declaration
            .attributes
            .alignment
            .map_or(ty, |alignment| self.aligned_parameter(ty, alignment, at));
        Parameter { name, ty, at }
    }

    fn aligned_parameter(&mut self, ty: Type, alignment: u64, at: TokenIndex) -> Type {
        if ty.is_dependent() || self.layout(ty).is_none_or(|layout| layout.alignment >= alignment) {
            return ty;
        }
        // The caller makes the copy, and knows only the type.
        if ty.is_aggregate() {
            self.log.error(at, errors::overaligned_parameter());
        }
        ty.aligned(alignment)
    }

    /// Declares its name, for the parameters after it or for the body.
    pub fn bind_parameter(&mut self, Parameter { name, ty, at }: Parameter) {
        let local = self.add_local(name, ty, at);
        if let Some(name) = name {
            self.bind(name, Meaning::Local(local), at);
        }
    }

    /// Opens the outermost block of a body, which holds the parameters.
    pub fn begin_function(&mut self, result: Type, parameters: &[Parameter]) {
        self.scopes.open_block();
        self.layout(result);
        let reported = self.log.count();
        parameters.iter().for_each(|&parameter| self.bind_parameter(parameter));
        // The head has had these errors.
        self.log.truncate(reported);
    }

    /// A prototype, or a definition if it has the first token of a body.
    pub fn declare_function(&mut self, name: Symbol, declaration: &Declaration, body: Option<TokenIndex>) {
        let Declaration { at, ty, attributes, .. } = *declaration;
        self.check_function(name, declaration);
        let linkage_name = match attributes.linkage_name {
            Some(label) => label,
            None if attributes.overloadable && !declaration.is_kernel => self.overload_name(name, ty),
            None => name,
        };
        let never_returns = attributes.cautions.contains(CallCautions::NEVER_RETURNS);
        let function = CFunction { linkage_name, ty, never_returns };
        if self.scopes.is_in_block() {
            return self.declare_function_in_block(name, function, declaration);
        }
        if body.is_some() {
            self.check_definition(declaration);
            self.require_complete_signature(declaration);
        }
        let new = FunctionDeclaration {
            name,
            function,
            at,
            linkage: match declaration.storage {
                Some(Storage::Static) => Linkage::Internal,
                _ if !declaration.is_inline || declaration.is_kernel => Linkage::External,
                // GNU C89 has the meanings of `inline` and `extern inline` the other way round.
                None if !attributes.gnu_inline => Linkage::Inline,
                Some(Storage::Extern) if attributes.gnu_inline => Linkage::Inline,
                _ => Linkage::External,
            },
            overloadable: attributes.overloadable,
            kernel: declaration.is_kernel.then_some(attributes.kernel),
            inlining: attributes.inlining,
            is_inline: declaration.is_inline,
        };
        let function = match self.scopes.builder().declare_function(&new) {
            Ok(function) => function,
            Err(conflict) => {
                self.log.report(conflict);
                return;
            }
        };
        self.check_label(declaration, function.linkage_name);
        self.keep_cautions(function.linkage_name, attributes.cautions);
        if let Some((body, suffix)) = body.zip(declaration.function.as_ref()) {
            let parameters = suffix.parameters[..].into();
            let outcome = self.scopes.builder().define_function((name, at), function, parameters, body);
            self.log.report_failure(outcome);
        }
    }

    /// clang gives all pipes one code. So an overload that differs from an earlier one only in a pipe has a longer name.
    fn overload_name(&mut self, name: Symbol, ty: Type) -> Symbol {
        let usual = mangle::overloadable_name(name, ty);
        let signature = ty.as_function().expect("a function type");
        if !signature.parameters.iter().any(|ty| matches!(ty.as_opaque(), Some(Opaque::Pipe(..)))) {
            return usual;
        }
        let earlier = match self.scopes.file_entity(name) {
            Some(Entity::COverloads(overloads)) => overloads.to_vec(),
            _ => Vec::new(),
        };
        let is_rival = |other: &CFunction| {
            other.linkage_name == usual && !other.signature().has_parameters_of(&signature)
        };
        if earlier.iter().any(is_rival) { mangle::unique_overloadable_name(name, ty) } else { usual }
    }

    fn declare_function_in_block(&mut self, name: Symbol, function: CFunction, declaration: &Declaration) {
        let outer = self.scopes.outer_meaning(name);
        let is_same = |earlier: &CFunction| earlier.linkage_name == function.linkage_name;
        let is_another = match &outer {
            _ if function.linkage_name == name => false,
            Meaning::Entity(Entity::CFunction(earlier)) => !is_same(earlier),
            Meaning::Entity(Entity::COverloads(earlier)) => {
                earlier.find_like(&function.signature().parameters, is_same).is_none()
            }
            _ => false,
        };
        if is_another && declaration.attributes.linkage_name.is_some() {
            self.log.error(declaration.at, errors::late_asm_name());
        } else if is_another {
            self.log.error(declaration.at, errors::overload_in_block(name));
        }
        let meaning = match outer {
            Meaning::Entity(Entity::CFunction(earlier)) if !earlier.ty.is_compatible(function.ty) => {
                self.log.error(declaration.at, errors::conflicting_types(name, function.ty, earlier.ty));
                Meaning::Entity(Entity::CFunction(function))
            }
            outer if outer.is_function() => outer,
            _ => Meaning::Entity(Entity::CFunction(function)),
        };
        self.bind(name, meaning, declaration.at);
    }

    pub(super) fn check_function(&mut self, name: Symbol, declaration: &Declaration) {
        let (at, signature) = (declaration.at, declaration.ty.as_function().expect("a function type"));
        self.check_storage_version(declaration);
        if declaration.storage == Some(Storage::Automatic) {
            self.log.error(at, errors::function_storage_class());
        }
        if declaration.storage == Some(Storage::Static) && self.scopes.is_in_block() {
            self.log.error(at, errors::static_function_in_block());
        }
        if name == sym::MAIN && self.dialect.restricts_c() {
            self.log.error(at, errors::function_named_main());
        }
        let linkage_name = declaration.attributes.linkage_name.unwrap_or(name);
        if self.dialect.family == Family::Vulkan
            && linkage_name.with_text(|name| name.starts_with(LIBRARY_PREFIX))
        {
            self.log.error(at, errors::reserved_name(LIBRARY_PREFIX));
        }
        if signature.variadic
            && name != sym::PRINTF
            && self.dialect.restricts_c()
            && (declaration.is_kernel || !self.item.pragmas_at(at).variadic_functions_enabled)
        {
            self.log.error(at, errors::variadic_function());
        }
        let is_printf =
            name == sym::PRINTF && self.dialect.restricts_c() && self.dialect.version >= Version::Cl12;
        if is_printf && signature.variadic && !signature.result.is_compatible(Type::INT) {
            self.log.error(at, errors::printf_result());
        }
        if !declaration.is_kernel {
            if declaration.attributes.kernel != KernelAttributes::default() {
                self.log.error(at, errors::kernel_attribute_on_function());
            }
            return;
        }
        if declaration.storage == Some(Storage::Static) {
            self.log.error(at, errors::static_kernel());
        }
        if !signature.result.is_void() && !signature.result.is_error() {
            self.log.error(at, errors::kernel_result());
        }
        for parameter in declaration.parameters() {
            if let Some(problem) = self.kernel_argument_problem(parameter.ty.stored()) {
                self.log.error(parameter.at, errors::kernel_argument_type(&problem));
            }
        }
    }

    /// `linkage_name` is what all the function's declarations come to.
    pub(super) fn check_label(&mut self, declaration: &Declaration, linkage_name: Symbol) {
        if declaration.attributes.linkage_name.is_some_and(|label| label != linkage_name) {
            self.log.error(declaration.at, errors::late_asm_name());
        }
    }

    /// The further rules for a declaration that has a body.
    pub(super) fn check_definition(&mut self, declaration: &Declaration) {
        let problem = match &declaration.function {
            None => errors::definition_without_parameters(),
            Some(suffix) if suffix.is_variadic && !self.dialect.restricts_c() => {
                errors::variadic_definition()
            }
            Some(suffix) if suffix.is_variadic && declaration.name == Some(sym::PRINTF) => {
                errors::printf_definition()
            }
            Some(_) => return,
        };
        self.log.error(declaration.at, problem);
    }

    /// C++ leaves this to the body, since a method may take or give its own class.
    fn require_complete_signature(&mut self, declaration: &Declaration) {
        let result = declaration.ty.as_function().expect("a function type").result;
        if !result.is_void() {
            self.require_layout(result, declaration.at, "the result");
        }
        for parameter in declaration.parameters() {
            self.require_layout(parameter.ty, parameter.at, "this parameter");
        }
    }

    fn kernel_argument_problem(&mut self, ty: Type) -> Option<String> {
        let Some(pointee) = ty.pointee() else { return self.by_value_problem(ty, &mut FxHashSet::default()) };
        if pointee.holds_error() {
            None
        } else if !std::iter::successors(Some(pointee), |ty| ty.pointee()).all(is_shared_with_host) {
            Some(format!("`{}`: it must point to `global`, `constant` or `local` memory", ty.unqualified()))
        } else if pointee.is_pointer() && self.dialect.version < Version::Cl20 {
            Some("a pointer to a pointer before OpenCL C 2.0".into())
        } else {
            None
        }
    }

    /// Why the host could not pass a value of this type.
    fn by_value_problem(&mut self, ty: Type, visited: &mut FxHashSet<RecordId>) -> Option<String> {
        let ty = ty.innermost();
        match ty.kind() {
            _ if ty.is_pointer_sized() => {
                Some("`size_t` or its kin, whose size the host does not know".into())
            }
            TypeKind::Scalar(Scalar::Bool)
            | TypeKind::Opaque(Opaque::Event | Opaque::DeviceEvent | Opaque::Reservation | Opaque::NdRange) => {
                Some(format!("`{}`", ty.unqualified()))
            }
            TypeKind::Pointer(_) if self.dialect.version < Version::Cl20 => {
                Some("a pointer, before OpenCL C 2.0".into())
            }
            TypeKind::Record(id) if visited.insert(id) => {
                let record = self.record(id)?.clone();
                let problem =
                    record.fields.iter().find_map(|field| self.by_value_problem(field.ty, visited))?;
                Some(format!("`{id}`, which holds {problem}"))
            }
            _ => None,
        }
    }
}

fn is_shared_with_host(pointee: Type) -> bool {
    matches!(pointee.space(), Some(AddressSpace::Global | AddressSpace::Constant | AddressSpace::Local))
}
