//! What each name in an item refers to, for editors.
//!
//! An index is made on demand, by running the parser over the item again with the checker taking notes
//! (`parse/index.rs`). So it
//! agrees with the compiler, and stored results hold nothing for it.

mod builder;
mod cpp;
mod describe;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use builder::{IndexBuilder, Note, Unread, add_new};
pub use cpp::{Description, Offer, UnitIndex};
pub(crate) use describe::kind_and_type;
pub use describe::{declaration_text, global_name, members};

use crate::dialect::Dialect;
use crate::lex::Lexicon;
use crate::scope::cpp::Spot;
use crate::syntax::{Symbol, TokenIndex, TokenKind};
use crate::tree::Constant;
use crate::types::{Record, RecordId, Type};

/// What sort of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NameKind {
    Function,
    Variable,
    Parameter,
    /// An enumerator, or a sampler that is only a name for its bits.
    Constant,
    /// A typedef, a builtin type, or the tag of a struct, union or enum.
    Type,
    /// A member of a struct or union, or components of a vector.
    Member,
    Label,
    Macro,
    Keyword,
    File,
    Folder,
    Namespace,
}

/// With a name, it identifies what that name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Referent {
    /// An identifier or a tag of a block or a parameter list, by its declaration.
    Local(TokenIndex),
    Label,
    Global,
    GlobalTag,
    /// A member or a swizzle, by the unqualified type that has it.
    Part(Type),
    /// Anything that C++ declares, by its first declaration. All the instances of a template count as one.
    Declared(Spot),
    Builtin,
    Undeclared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    Use,
    /// A prototype, an `extern` variable, or a tag without braces.
    Declaration,
    Definition,
}

/// A name, at one token.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub at: TokenIndex,
    pub name: Symbol,
    pub referent: Referent,
    pub kind: NameKind,
    pub usage: Usage,
    /// In the call of a builtin, the type of the overload that is chosen.
    pub ty: Option<Type>,
    /// The latest declaration of a block that is in scope here. Its own mention leads to the one before.
    pub(crate) latest_local: Option<TokenIndex>,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    /// In order. In C, a token has one at most.
    pub mentions: Vec<Mention>,
    /// The values of the constants that blocks declare, by their declarations.
    pub values: FxHashMap<TokenIndex, Constant>,
    /// The records that the item defines, or needs the layouts of.
    pub records: FxHashMap<RecordId, Arc<Record>>,
}

/// The name that is spelled `text`, if a program could declare it.
pub fn identifier(text: &str, dialect: &Dialect) -> Option<Symbol> {
    let token =
        Lexicon::of(dialect).single_token(text).filter(|token| token.kind() == TokenKind::Identifier)?;
    Some(token.symbol()).filter(|&name| !dialect.keywords().contains(name))
}

impl Mention {
    /// Whether the checker found what it stands for.
    pub fn is_known(&self) -> bool {
        match self.referent {
            Referent::Undeclared => false,
            Referent::Part(_) => self.ty.is_some(),
            _ => true,
        }
    }

    /// Whether it is in C's name space of ordinary identifiers, as far as blocks are concerned.
    pub fn is_ordinary(&self) -> bool {
        !matches!(self.referent, Referent::Label | Referent::GlobalTag | Referent::Part(_))
    }
}

impl Index {
    /// Adds other indexes of the same item.
    pub fn merge(&mut self, others: impl IntoIterator<Item = Index>) {
        for other in others {
            self.mentions.extend(other.mentions);
            self.values.extend(other.values);
            self.records.extend(other.records);
        }
        // Of two mentions of one token, the later stands.
        self.mentions.reverse();
        self.mentions.sort_by_key(|mention| mention.at);
        self.mentions.dedup_by_key(|mention| mention.at);
    }

    pub fn mention(&self, at: TokenIndex) -> Option<&Mention> {
        self.mentions_at(at).first()
    }

    /// One for each thing that a token stands for.
    pub fn mentions_at(&self, at: TokenIndex) -> &[Mention] {
        let later = &self.mentions[self.mentions.partition_point(|mention| mention.at < at)..];
        &later[..later.partition_point(|mention| mention.at == at)]
    }

    /// The declarations of blocks that are in scope at a mention, the latest first. It may hide those after it.
    pub fn locals_at(&self, mention: &Mention) -> impl Iterator<Item = &Mention> {
        let previous = |mention: &Mention| self.mention(mention.latest_local?);
        std::iter::successors(previous(mention), move |&local| previous(local))
    }

    /// The named parameters of the function that a mention declares.
    pub fn parameters(&self, function: &Mention) -> impl Iterator<Item = &Mention> {
        let later = &self.mentions[self.mentions.partition_point(|mention| mention.at <= function.at)..];
        let declarations =
            later.iter().filter(|mention| mention.usage != Usage::Use && mention.is_ordinary());
        declarations.take_while(|mention| mention.kind == NameKind::Parameter)
    }
}
