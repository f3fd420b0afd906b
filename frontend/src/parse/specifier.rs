//! Declaration specifiers: storage classes, qualifiers and the words that name a type (C99 6.7.1 to 6.7.4).

use super::cpp::Specifier;
use super::{Parsed, Parser};
use crate::builtins::{self, Builtin};
use crate::check::scopes::Meaning;
use crate::check::{Attributes, Storage, TypeQualifiers};
use crate::diagnostic::{NameKind, errors, warnings};
use crate::index::Usage;
use crate::lex::CallCautions;
use crate::scope::cpp::Traits;
use crate::syntax::{Symbol, Token, TokenIndex, TokenKind, sym};
use crate::types::{Access, AddressSpace, BitInt, Opaque, Qualifiers, RecordKind, Scalar, Type};

pub(super) struct Specifiers {
    pub start: TokenIndex,
    pub ty: Type,
    pub storage: Option<Storage>,
    pub is_inline: bool,
    pub is_kernel: bool,
    pub attributes: Attributes,
    pub tagged: Option<Tagged>,
    /// Those that only C++ has.
    pub traits: Traits,
}

/// What a `struct`, `union` or `enum` among the specifiers declares by itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tagged {
    /// A tag, or enumerators.
    Names,
    /// A struct or union with no tag, which can be an anonymous member.
    AnonymousRecord,
}

/// The words that name a type, in whatever order they come.
#[derive(Default)]
pub(super) struct TypeWords {
    /// `int`, `float`, a typedef or the like.
    base: Option<Type>,
    /// Whether the base is one that takes no `long`, `short`, `signed` or `unsigned`.
    is_closed: bool,
    is_unsigned: Option<bool>,
    is_short: bool,
    longs: u8,
    is_repeated: bool,
    /// `pipe`, or `_Atomic` as a qualifier, either of which makes a type of the other words.
    wrapper: Option<Symbol>,
}

impl TypeWords {
    pub fn is_empty(&self) -> bool {
        self.base.is_none() && !self.has_modifiers()
    }

    /// Whether they make `signed char`, `long long` or `long double`, and not `char`, `long` or `double`.
    fn is_twin(&self, ty: Type) -> bool {
        match ty {
            Type::CHAR => self.is_unsigned.is_some(),
            Type::LONG | Type::ULONG => self.longs == 2,
            Type::DOUBLE => self.longs == 1,
            _ => false,
        }
    }

    fn has_modifiers(&self) -> bool {
        self.is_unsigned.is_some() || self.is_short || self.longs > 0
    }

    pub fn set_base(&mut self, ty: Type, is_closed: bool) {
        self.is_repeated |= self.base.replace(ty).is_some();
        self.is_closed = is_closed;
    }

    /// Takes a keyword, if it is one of these words.
    pub fn add(&mut self, keyword: Symbol) -> bool {
        match keyword {
            sym::VOID => self.set_base(Type::VOID, true),
            sym::BOOL | sym::_BOOL => self.set_base(Type::BOOL, true),
            sym::HALF => self.set_base(Type::HALF, true),
            sym::_FLOAT16 => self.set_base(Type::HALF.twin(), true),
            sym::__BF16 => self.set_base(Type::scalar(Scalar::BFloat), true),
            sym::FLOAT => self.set_base(Type::FLOAT, true),
            sym::DOUBLE => self.set_base(Type::DOUBLE, true),
            sym::CHAR => self.set_base(Type::CHAR, false),
            sym::INT => self.set_base(Type::INT, false),
            sym::SHORT => self.is_short = true,
            sym::LONG => self.longs = self.longs.saturating_add(1),
            sym::SIGNED | sym::__SIGNED | sym::__SIGNED__ | sym::UNSIGNED => {
                let is_unsigned = keyword == sym::UNSIGNED;
                self.is_repeated |= self.is_unsigned.replace(is_unsigned) == Some(!is_unsigned);
            }
            _ => return false,
        }
        true
    }

    pub fn ty(&self) -> Option<Type> {
        if self.is_repeated || self.is_closed {
            return self.base.filter(|_| !self.is_repeated && !self.has_modifiers());
        }
        if let Some(integer) = self.base.and_then(Type::as_bit_int) {
            let is_signed = self.is_unsigned != Some(true);
            // A signed one needs a bit for its value too.
            let is_valid = !self.is_short && self.longs == 0 && integer.width > is_signed.into();
            return is_valid.then(|| BitInt { is_signed, ..integer }.ty());
        }
        let signed = match (self.base.unwrap_or(Type::INT), self.is_short, self.longs) {
            (Type::CHAR, false, 0) => Scalar::Char,
            (Type::INT, true, 0) => Scalar::Short,
            (Type::INT, false, 0) => Scalar::Int,
            (Type::INT, false, 1 | 2) => Scalar::Long,
            _ => return None,
        };
        Some(Type::scalar(if self.is_unsigned == Some(true) { signed.to_unsigned() } else { signed }))
    }
}

impl Parser<'_, '_> {
    /// Whether the token this far ahead can begin a type name.
    #[inline]
    pub(super) fn starts_type_at(&mut self, distance: usize) -> bool {
        if self.is_cpp {
            return self.looking_ahead(distance, |parser| parser.starts_type_id(false));
        }
        let token = self.ahead(distance);
        self.keywords.has_specifier(token.symbol())
            || self.name_of(token).is_some_and(|name| self.check.scopes.typedef(name).is_some())
    }

    /// Whether a declaration, and not a statement, begins here.
    pub(super) fn starts_declaration(&mut self) -> bool {
        let mut distance = 0;
        loop {
            match self.ahead(distance).symbol() {
                sym::__ATTRIBUTE | sym::__ATTRIBUTE__
                    if self.ahead(distance + 1).symbol() == sym::L_PAREN =>
                {
                    distance = self.past_group(self.position + distance + 1) - self.position;
                }
                sym::EXTENSION => distance += 1,
                sym::_STATIC_ASSERT => return true,
                sym::L_BRACKET if self.ahead(distance + 1).symbol() == sym::L_BRACKET => {
                    distance = self.past_group(self.position + distance) - self.position;
                }
                _ if !self.is_cpp => {
                    return self.starts_type_at(distance) || self.is_unknown_type_at(distance);
                }
                sym::USING | sym::NAMESPACE | sym::TEMPLATE | sym::STATIC_ASSERT => return true,
                _ => {
                    return self.looking_ahead(distance, |parser| {
                        parser.is_unknown_cpp_type() || parser.starts_type_id(true)
                    });
                }
            }
        }
    }

    /// Whether an undeclared name stands where only a type can.
    fn is_unknown_type_at(&mut self, distance: usize) -> bool {
        let Some(name) = self.name_of(self.ahead(distance)).filter(|&name| name != sym::ASM) else {
            return false;
        };
        self.starts_declarator_at(self.position + distance + 1)
            && self.check.scopes.meaning(name) == Meaning::Undeclared
    }

    /// Whether what follows a name could not go on with an expression: another word, `* name =` or `* name ;`.
    pub(super) fn starts_declarator_at(&self, position: usize) -> bool {
        match self.tokens.get(position..).unwrap_or_default() {
            [word, ..] if word.kind() == TokenKind::Identifier => true,
            [star, _, end, ..] => {
                star.symbol() == sym::STAR && matches!(end.symbol(), sym::EQ | sym::SEMICOLON)
            }
            _ => false,
        }
    }

    /// Specifiers that must name a type.
    #[inline]
    pub(super) fn specifiers(&mut self) -> Parsed<Specifiers> {
        if self.is_cpp { self.specifiers_where(false) } else { self.specifier_list() }
    }

    /// `specifiers: (storage-class | qualifier | type-word | function-specifier | attributes)+`
    pub(super) fn specifier_list(&mut self) -> Parsed<Specifiers> {
        let (start, at) = (self.position, self.here());
        let (mut words, mut qualifiers) = (TypeWords::default(), TypeQualifiers::default());
        let mut specifiers = Specifiers {
            start: at,
            ty: Type::ERROR,
            storage: None,
            is_inline: false,
            is_kernel: false,
            attributes: Attributes::default(),
            tagged: None,
            traits: Traits::empty(),
        };
        loop {
            if self.is_cpp {
                match self.cpp_specifier(&mut specifiers, &mut words)? {
                    Specifier::Taken => continue,
                    Specifier::Absent => break,
                    Specifier::Common => {}
                }
            }
            if let Some(name) = self.name() {
                let Some(ty) = words.is_empty().then(|| self.named_type(name)).flatten() else { break };
                words.set_base(ty, true);
                let at = self.advance();
                self.check.noting(|notes| notes.name(name, at, Usage::Use));
            } else if words.add(self.symbol()) {
                self.advance();
            } else if !self.qualifier(&mut qualifiers)
                && !self.other_specifier(&mut specifiers, &mut words)?
            {
                break;
            }
        }
        if self.position == start && words.is_empty() {
            return Err(self.expected("a type"));
        }
        let written = self.type_from(&words, at);
        let mut ty = self
            .check
            .types()
            .available_type(if words.is_twin(written) { written.twin() } else { written }, at);
        self.add_space(&mut qualifiers.space, specifiers.attributes.space.take(), at);
        if let Some(vector) = specifiers.attributes.vector.take() {
            ty = self.check.types().vector_type(ty, vector, at);
        }
        if let Some(access) = qualifiers.access {
            self.check_named_access(ty, access, start);
        }
        match words.wrapper {
            Some(sym::_ATOMIC) => ty = self.check.types().atomic_of(ty, at),
            Some(_) => ty = self.check.types().pipe_of(ty, at),
            None => {}
        }
        specifiers.ty = self.check.types().qualify(ty, qualifiers, at);
        Ok(specifiers)
    }

    /// A typedef of an image or a pipe settles its access, even if it names none. The specifiers begin at `start`.
    fn check_named_access(&mut self, ty: Type, written: Access, start: usize) {
        let Some(Opaque::Image(_, own) | Opaque::Pipe(_, own)) = ty.as_opaque() else { return };
        let is_builtin = |token: &Token| {
            matches!(builtins::lookup(token.symbol(), &self.check.dialect), Some(Builtin::Type(_)))
        };
        if own != written && !self.tokens[start..self.position].iter().any(is_builtin) {
            let message = errors::access_contradicts_typedef(written.name(), ty.bare());
            self.check.log.error(TokenIndex(start as u32), message);
        }
    }

    /// The type that a name stands for where one is needed. If what follows shows that the name is not the
    /// declarator's, it is taken for a type that has not been declared.
    fn named_type(&mut self, name: Symbol) -> Option<Type> {
        self.check.scopes.typedef(name).or_else(|| {
            let next = self.ahead(1);
            let in_prototype = matches!(next.symbol(), sym::R_PAREN | sym::COMMA);
            (next.kind() == TokenKind::Identifier || next.symbol() == sym::STAR || in_prototype).then(|| {
                self.check.report_undeclared(name, self.here(), NameKind::Type);
                Type::ERROR
            })
        })
    }

    fn type_from(&mut self, words: &TypeWords, at: TokenIndex) -> Type {
        if words.is_empty() {
            self.fail(errors::missing_type());
            return Type::ERROR;
        }
        if words.longs == 2 && self.check.dialect.restricts_c() {
            self.check.log.warn(at, warnings::long_long());
        }
        words.ty().unwrap_or_else(|| match words.base {
            Some(Type::ERROR) => Type::ERROR,
            Some(Type::DOUBLE) if words.longs == 1 => {
                match self.check.dialect.restricts_c() && !self.is_cpp {
                    true => self.check.log.invalid_type(at, errors::long_double()),
                    false => Type::DOUBLE,
                }
            }
            _ => self.check.log.invalid_type(at, errors::invalid_type_specifiers()),
        })
    }

    /// `qualifier: const | volatile | restrict | address-space | access`, if there is one.
    pub(super) fn qualifier(&mut self, written: &mut TypeQualifiers) -> bool {
        let (mut space, mut access) = (None, None);
        let (keyword, earlier) = (self.symbol(), written.qualifiers);
        match keyword {
            keyword if !self.keywords.has_specifier(keyword) => return false,
            sym::CONST | sym::__CONST | sym::__CONST__ => written.qualifiers |= Qualifiers::CONST,
            sym::VOLATILE | sym::__VOLATILE | sym::__VOLATILE__ => written.qualifiers |= Qualifiers::VOLATILE,
            sym::RESTRICT | sym::__RESTRICT | sym::__RESTRICT__ => written.qualifiers |= Qualifiers::RESTRICT,
            sym::GLOBAL | sym::__GLOBAL => space = Some(AddressSpace::Global),
            sym::LOCAL | sym::__LOCAL => space = Some(AddressSpace::Local),
            sym::CONSTANT | sym::__CONSTANT => space = Some(AddressSpace::Constant),
            sym::PRIVATE | sym::__PRIVATE => space = Some(AddressSpace::Private),
            sym::GENERIC | sym::__GENERIC => space = Some(AddressSpace::Generic),
            sym::READ_ONLY | sym::__READ_ONLY => access = Some(Access::ReadOnly),
            sym::WRITE_ONLY | sym::__WRITE_ONLY => access = Some(Access::WriteOnly),
            sym::READ_WRITE | sym::__READ_WRITE => access = Some(Access::ReadWrite),
            _ => return false,
        }
        let at = self.advance();
        if space.is_none() && access.is_none() && written.qualifiers == earlier {
            self.check.log.warn(at, warnings::duplicate_specifier(keyword));
        }
        self.add_space(&mut written.space, space, at);
        if written.access.zip(access).is_some_and(|(first, second)| first != second) {
            self.check.log.error(at, errors::two_access_qualifiers());
        }
        written.access = written.access.or(access);
        true
    }

    /// Reads a specifier that is neither a qualifier nor a single word of a type, if there is one.
    fn other_specifier(&mut self, specifiers: &mut Specifiers, words: &mut TypeWords) -> Parsed<bool> {
        let keyword = self.symbol();
        if matches!(keyword, sym::__ATTRIBUTE | sym::__ATTRIBUTE__) || self.starts_standard_attribute() {
            self.attributes(&mut specifiers.attributes)?;
            return Ok(true);
        }
        if !self.keywords.has_specifier(keyword) && keyword != sym::EXTENSION {
            return Ok(false);
        }
        let at = self.advance();
        let has_automatic_storage = !self.check.dialect.restricts_c();
        let mut set_storage = |storage: Storage| {
            if specifiers.storage.replace(storage).is_some_and(|earlier| earlier != storage) {
                self.check.log.error(at, errors::two_storage_classes());
            }
        };
        match keyword {
            sym::TYPEDEF => set_storage(Storage::Typedef),
            sym::EXTERN => set_storage(Storage::Extern),
            sym::STATIC => set_storage(Storage::Static),
            sym::AUTO | sym::REGISTER if has_automatic_storage => set_storage(Storage::Automatic),
            sym::INLINE | sym::__INLINE | sym::__INLINE__ => specifiers.is_inline = true,
            sym::KERNEL | sym::__KERNEL => specifiers.is_kernel = true,
            sym::_NORETURN => specifiers.attributes.cautions |= CallCautions::NEVER_RETURNS,
            sym::EXTENSION => {}
            sym::STRUCT | sym::UNION => {
                let kind = if keyword == sym::STRUCT { RecordKind::Struct } else { RecordKind::Union };
                let (ty, tagged) = self.record_specifier(kind)?;
                specifiers.tagged = Some(tagged);
                words.set_base(ty, true);
            }
            sym::ENUM => {
                specifiers.tagged = Some(Tagged::Names);
                words.set_base(self.enum_specifier(specifiers.storage == Some(Storage::Typedef))?, true);
            }
            sym::TYPEOF | sym::__TYPEOF | sym::__TYPEOF__ => {
                words.set_base(self.parenthesized(Self::typeof_operand)?, true)
            }
            sym::_ATOMIC | sym::PIPE_SPECIFIER if keyword != sym::_ATOMIC || !self.is(sym::L_PAREN) => {
                words.is_repeated |= words.wrapper.replace(keyword).is_some_and(|earlier| earlier != keyword);
            }
            sym::_ATOMIC => {
                let value = self.parenthesized(Self::type_name)?;
                words.set_base(self.check.types().atomic_of(value, at), true);
            }
            sym::_BIT_INT => {
                let width = self.parenthesized(Self::conditional)?;
                words.set_base(self.check.bit_int_type(width, at), false);
            }
            sym::_ALIGNAS => {
                let alignment = self.parenthesized(Self::alignas_operand)?;
                specifiers.attributes.alignment = specifiers.attributes.alignment.max(alignment);
            }
            sym::AUTO_TYPE => {
                words.set_base(self.check.log.invalid_type(at, errors::auto_type_extension()), true)
            }
            _ => self
                .check
                .log
                .reject(at, errors::unsupported_keyword(self.check.dialect.restrictor(), keyword)),
        }
        Ok(true)
    }

    /// `type-name | expression`
    fn typeof_operand(&mut self) -> Parsed<Type> {
        if self.starts_type_at(0) {
            self.type_name()
        } else {
            self.expression().map(|value| self.check.type_of(value))
        }
    }

    /// `type-name | conditional`
    pub(super) fn alignas_operand(&mut self) -> Parsed<Option<u64>> {
        let at = self.here();
        let operand = match self.starts_type_at(0) {
            true => self.type_name().map(|ty| self.check.alignment_of(ty, None, at))?,
            false => self.conditional()?,
        };
        // An alignment of zero has no effect (C11 6.7.5).
        Ok(if self.check.tree.bits(operand) == Some(0) { None } else { self.check.alignment(operand) })
    }
}
