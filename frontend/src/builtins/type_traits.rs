//! The names of clang's type traits. The preprocessor tells libraries which exist, and the checker has their rules.

macro_rules! type_traits {
    ($($variant:ident $name:pat,)*) => {
        #[derive(Clone, Copy)]
        pub(crate) enum TypeTrait { $($variant),* }

        impl TypeTrait {
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
}

type_traits! {
    Abstract                "__is_abstract",
    Aggregate               "__is_aggregate",
    Arithmetic              "__is_arithmetic",
    Array                   "__is_array",
    Assignable              "__is_assignable",
    BaseOf                  "__is_base_of",
    Class                   "__is_class",
    Compound                "__is_compound",
    Const                   "__is_const",
    Constructible           "__is_constructible",
    Convertible             "__is_convertible" | "__is_convertible_to",
    Destructible            "__is_destructible",
    Empty                   "__is_empty",
    Enum                    "__is_enum",
    Final                   "__is_final",
    FloatingPoint           "__is_floating_point",
    Function                "__is_function",
    Fundamental             "__is_fundamental",
    HasTrivialConstructor   "__has_trivial_constructor",
    HasTrivialDestructor    "__has_trivial_destructor",
    HasUniqueBits           "__has_unique_object_representations",
    HasVirtualDestructor    "__has_virtual_destructor",
    Integral                "__is_integral",
    Literal                 "__is_literal" | "__is_literal_type",
    LvalueReference         "__is_lvalue_reference",
    MemberFunctionPointer   "__is_member_function_pointer",
    MemberObjectPointer     "__is_member_object_pointer",
    MemberPointer           "__is_member_pointer",
    NothrowAssignable       "__is_nothrow_assignable",
    NothrowConstructible    "__is_nothrow_constructible",
    NothrowDestructible     "__is_nothrow_destructible",
    Object                  "__is_object",
    Pod                     "__is_pod",
    Pointer                 "__is_pointer",
    Polymorphic             "__is_polymorphic",
    Reference               "__is_reference",
    RvalueReference         "__is_rvalue_reference",
    Same                    "__is_same" | "__is_same_as",
    Scalar                  "__is_scalar",
    Signed                  "__is_signed",
    StandardLayout          "__is_standard_layout",
    Trivial                 "__is_trivial",
    TriviallyAssignable     "__is_trivially_assignable",
    TriviallyConstructible  "__is_trivially_constructible",
    TriviallyCopyable       "__is_trivially_copyable",
    TriviallyDestructible   "__is_trivially_destructible",
    Union                   "__is_union",
    Unsigned                "__is_unsigned",
    Void                    "__is_void",
    Volatile                "__is_volatile",
}
