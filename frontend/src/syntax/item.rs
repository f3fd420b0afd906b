//! One top-level declaration, as a run of expanded tokens.

use std::sync::OnceLock;

use super::Token;
use crate::fingerprint::Fingerprint;

/// A token's place within its item. It becomes a location only when it is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TokenIndex(pub u32);

/// What the pragmas so far have switched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PragmaState {
    /// `#pragma pack(N)`: the largest alignment of a member.
    pub pack: Option<u8>,
    /// `#pragma OPENCL EXTENSION cl_khr_fp16 : enable`.
    pub half_enabled: bool,
    /// `#pragma OPENCL FP_CONTRACT OFF`, or its `STDC` form.
    pub contraction_off: bool,
    /// `#pragma OPENCL EXTENSION __cl_clang_bitfields : enable`.
    pub bit_fields_enabled: bool,
    /// The same for `__cl_clang_non_portable_kernel_param_types`.
    pub any_kernel_arguments: bool,
    /// The same for `cl_clang_storage_class_specifiers`.
    pub storage_classes_enabled: bool,
    /// The same for `__cl_clang_function_pointers`.
    pub function_pointers_enabled: bool,
    /// The same for `__cl_clang_variadic_functions`.
    pub variadic_functions_enabled: bool,
}

#[derive(Debug)]
pub struct Item {
    pub tokens: Box<[Token]>,
    /// Where the body begins, or the number of tokens if there is none. The file scope reads only the
    /// head, which is all that comes before.
    ///
    /// The body of a function definition is its braces. The only other item with a body declares one array
    /// whose every dimension is written, `… name[N] = { … };`, and its body is `{ … };`.
    ///
    /// In C++ only functions have bodies, and a constructor's begins at the `:` of its initializers. What opens
    /// a namespace or `extern "C" {` is an item, and so is its `}`.
    pub body_start: TokenIndex,
    /// It is a function that a class defines. The class's item has a [`sym::BODY`](super::sym::BODY) in place
    /// of each such body, and these items follow it in order.
    pub is_member: bool,
    /// It defines a function that is `constexpr` or deduces its result. The fingerprints of its head then
    /// cover its body too.
    pub is_body_read_by_heads: bool,
    /// The state at the first token.
    pub pragmas: PragmaState,
    /// Each later state, with the first token that it holds for.
    pub pragma_changes: Box<[(TokenIndex, PragmaState)]>,
    /// Covers the head's tokens without their flags, its pragmas, and whether there is a body.
    pub head_fingerprint: Fingerprint,
    /// Covers all the tokens without their flags, and all the pragmas.
    pub fingerprint: Fingerprint,
    pub(crate) portable: OnceLock<PortableFingerprints>,
}

/// Fingerprints of spellings and pragmas. They take longer than those of symbols, but hold in every process.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PortableFingerprints {
    pub head: Fingerprint,
    pub body: Fingerprint,
}

impl Item {
    pub fn head(&self) -> &[Token] {
        &self.tokens[..self.body_start.0 as usize]
    }

    pub fn has_body(&self) -> bool {
        self.head().len() < self.tokens.len()
    }

    pub(crate) fn portable_fingerprints(&self) -> PortableFingerprints {
        let spelled = |tokens: &[Token], changes: &[(TokenIndex, PragmaState)]| {
            let mut bytes = Vec::with_capacity(tokens.len() * 4);
            tokens.iter().for_each(|token| token.symbol().write_portably(&mut bytes));
            Fingerprint::of(&(bytes, self.pragmas, changes, self.has_body(), self.is_member))
        };
        *self.portable.get_or_init(|| {
            let (head, body) = self.tokens.split_at(self.head().len());
            let changes = self.pragma_changes.partition_point(|&(from, _)| from < self.body_start);
            let (in_head, in_body) = self.pragma_changes.split_at(changes);
            let (head, body) = (spelled(head, in_head), spelled(body, in_body));
            PortableFingerprints {
                head: if self.is_body_read_by_heads { head.then(body) } else { head },
                body,
            }
        })
    }

    pub(crate) fn turns_contraction_off(&self) -> bool {
        self.pragmas.contraction_off || self.pragma_changes.iter().any(|(_, state)| state.contraction_off)
    }

    pub fn pragmas_at(&self, at: TokenIndex) -> PragmaState {
        let changes = self.pragma_changes.partition_point(|&(from, _)| from <= at);
        self.pragma_changes[..changes].last().map_or(self.pragmas, |&(_, state)| state)
    }
}
