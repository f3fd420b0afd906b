//! The checked tree of one function or initializer: all that lowering reads.
//!
//! Every conversion is a node, so the operands of a node have exactly the types that its comment says. Loads
//! are not: a place (an lvalue) that stands where a value is wanted is read. Operations on scalar constants
//! are already folded.

mod constant;
pub mod fold;
mod print;
mod written;

use std::ops::{Index, IndexMut};

pub use self::constant::{Address, Constant, Object, constant_text, is_immutable};
pub use self::written::Written;
use crate::builtins::Overload;
use crate::syntax::{Symbol, TokenIndex};
use crate::types::Type;

/// What a definition is, once it is checked.
#[derive(Debug, PartialEq)]
pub enum Content {
    /// The parameters are the first locals, in order.
    /// `named_result` is a local that every `return` would copy, and that is therefore built as the result itself.
    /// Those statements then have no value.
    Function { body: StmtId, named_result: Option<LocalId>, contraction_off: bool },
    /// A variable at file scope, with its initial value.
    Variable(Constant),
    /// A block variable at file scope. It cannot change, so it is a function of its name that calls the block.
    Block(ClosureId),
}

macro_rules! arenas {
    ($($field:ident: $id:ident => $node:ty,)*) => {
        /// The nodes, each kind in a vector of its own. Index it with an id or a list.
        #[derive(Debug, Default, PartialEq)]
        pub struct Tree {
            $(pub $field: Vec<$node>,)*
            expr_lists: Vec<ExprId>,
            stmt_lists: Vec<StmtId>,
            pub label_count: u32,
            pub written: Written,
        }

        $(
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $id(pub u32);

            impl Index<$id> for Tree {
                type Output = $node;

                #[inline]
                fn index(&self, id: $id) -> &$node {
                    &self.$field[id.0 as usize]
                }
            }

            impl IndexMut<$id> for Tree {
                fn index_mut(&mut self, id: $id) -> &mut $node {
                    &mut self.$field[id.0 as usize]
                }
            }

            impl Node for $node {
                type Id = $id;

                #[inline]
                fn add_to(self, tree: &mut Tree) -> $id {
                    tree.$field.push(self);
                    $id(tree.$field.len() as u32 - 1)
                }
            }
        )*
    };
}

/// What a [`Tree`] holds.
pub trait Node {
    type Id;

    fn add_to(self, tree: &mut Tree) -> Self::Id;
}

arenas! {
    exprs: ExprId => Expr,
    stmts: StmtId => Stmt,
    locals: LocalId => Local,
    statics: StaticId => Static,
    initializers: InitializerId => Initializer,
    switches: SwitchId => Switch,
    overloads: OverloadId => Overload,
    closures: ClosureId => Closure,
}

macro_rules! lists {
    ($($field:ident: $list:ident of $id:ident, $add:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $list {
            start: u32,
            end: u32,
        }

        impl Index<$list> for Tree {
            type Output = [$id];

            #[inline]
            fn index(&self, list: $list) -> &[$id] {
                &self.$field[list.start as usize..list.end as usize]
            }
        }

        impl Tree {
            pub fn $add(&mut self, ids: &[$id]) -> $list {
                let start = self.$field.len() as u32;
                self.$field.extend_from_slice(ids);
                $list { start, end: self.$field.len() as u32 }
            }
        }
    )*};
}

lists! {
    expr_lists: ExprList of ExprId, add_exprs;
    stmt_lists: StmtList of StmtId, add_stmts;
}

impl Tree {
    #[inline]
    pub fn add<N: Node>(&mut self, node: N) -> N::Id {
        node.add_to(self)
    }

    /// The variable at file scope in place of a static that has become one.
    #[inline]
    pub fn resolved(&self, object: Object) -> Object {
        match object {
            Object::Static(id) if let Some(name) = self[id].variable => Object::Global(name, self[id].ty),
            _ => object,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    /// A place's type has its qualifiers and address space. A value's has neither.
    pub ty: Type,
    pub at: TokenIndex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind {
    Error,
    /// The zero-extended bits of a scalar, of a sampler, or of a pointer or event (then 0, for null).
    Constant(u64),

    // Places.
    Local(LocalId),
    Static(StaticId),
    /// A variable at file scope. Its type here may be less complete than that of its definition.
    Global(Symbol),
    Deref(ExprId),
    /// A compound literal, or a value that had to be given an address. It is initialized at each evaluation.
    Temporary(LocalId, InitializerId),

    // Parts, which are places if the whole is one.
    /// A field of a record, by index.
    Member(ExprId, u32),
    /// Lanes of a vector, as many as the type has. The whole is never itself a swizzle. Lane 3 of a
    /// 3-vector is undefined when read, and ignored when written.
    Swizzle(ExprId, Lanes),
    /// A lane of a vector, by an index of any integer type.
    Lane(ExprId, ExprId),

    AddressOf(ExprId),
    /// The address of the first element of an array, which is a place.
    Decay(ExprId),

    /// The conversion of C to this type, which may be the operand's own or `void`. Between scalars and
    /// pointers in any mixture, or lane by lane between vectors of one length. An enum or `nullptr` counts as
    /// the integer that holds it.
    Convert(ExprId),
    /// A vector with a scalar of its element type in every lane.
    Splat(ExprId),
    /// `as_type`, between types of one size. A 3-vector counts as a 4-vector.
    Reinterpret(ExprId),
    /// Scalars and vectors of the element type, side by side.
    Vector(ExprList),

    /// The operand has this type.
    Negate(ExprId),
    /// `~`. The operand has this type.
    Complement(ExprId),
    /// `!`. The operand is a `bool` and the result an `int`; or it is a vector, compared with zero.
    Not(ExprId),
    /// Both operands have this type, a scalar or a vector. Shift counts are not yet masked.
    Binary(BinaryOp, ExprId, ExprId),
    /// A pointer with `Add` or `Subtract` and a count of elements of any integer type. `void` counts bytes.
    Offset(BinaryOp, ExprId, ExprId),
    /// The elements between two pointers of one type.
    Distance(ExprId, ExprId),
    /// Scalars or pointers of one type give an `int` that is 0 or 1. Vectors give lanes that are 0 or -1.
    Compare(Comparison, ExprId, ExprId),
    /// `bool`s give an `int`, lazily. Vectors of one type give lanes that are 0 or -1, and both are evaluated.
    Logical(LogicalOp, ExprId, ExprId),
    /// `?:`, with arms of this type. A `bool` condition evaluates one arm. An integer vector with lanes as
    /// wide as the arms' evaluates both, and picks by the top bit of each lane.
    Conditional(ExprId, ExprId, ExprId),
    Comma(ExprId, ExprId),

    /// A place and a value of its type, which is also the result.
    Assign(ExprId, ExprId),
    /// `op=`, `++` and `--`. The operand is evaluated first. The place's value is converted to the operand's
    /// type, combined with it and converted back; a pointer moves as in `Offset`.
    Update {
        op: BinaryOp,
        place: ExprId,
        operand: ExprId,
        yields_old: bool,
    },

    /// A function by its linkage name. The arguments have the types of its parameters.
    Call(Symbol, ExprList),
    /// The arguments have the types of the overload's parameters, unless its lowering says otherwise.
    Builtin(OverloadId, ExprList),
    /// A block, which gives no value since it is known wherever it is used. A literal has the statement that captures its variables.
    Block(ClosureId, Option<StmtId>),
    /// The kernel that runs a block, as an argument of a builtin.
    Kernel(ClosureId),
    /// `({ … })`: the statements, and then the value, if there is one.
    Statements(StmtId, Option<ExprId>),
    /// `__builtin_unreachable()`.
    Unreachable,

    // C++ builds an aggregate value in the object that it initializes, with no copy. That object is passed
    // down through these, `Comma`, `Conditional` and `Statements`, and to a `Call` whose result is pinned.
    /// An aggregate with these parts, which are evaluated in order.
    Object(InitializerId),
    /// An aggregate that needs its own address, which is put in the local: a pointer, into the object's address
    /// space or the generic one. The operand is `void` and builds it through that pointer, or else is its value.
    Construct(LocalId, ExprId),
    /// Initializes a place, even a `const` one, with a value of its type. It is `void`.
    Emplace(ExprId, ExprId),
    /// The value of the first, after the second has been evaluated and discarded too.
    Finally(ExprId, ExprId),
    /// The value of the operand. What that defers is evaluated on every way out of it, the latest first.
    FullExpression(ExprId),
    /// The value of the first, which then defers the second to the innermost `FullExpression`. The second may be
    /// evaluated even if this was in an arm that was not taken, so it has to test for that.
    Defer(ExprId, ExprId),
}

/// Up to sixteen lane numbers, four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lanes([u32; 2]);

impl Lanes {
    pub fn get(self, position: u8) -> u8 {
        (self.0[usize::from(position / 8)] >> (position % 8 * 4)) as u8 & 0xF
    }

    /// The first `count`.
    pub fn take(self, count: u8) -> impl Iterator<Item = u8> + Clone {
        (0..count).map(move |position| self.get(position))
    }
}

impl FromIterator<u8> for Lanes {
    fn from_iter<I: IntoIterator<Item = u8>>(lanes: I) -> Self {
        let mut words = [0; 2];
        for (position, lane) in lanes.into_iter().enumerate() {
            words[position / 8] |= u32::from(lane) << (position % 8 * 4);
        }
        Self(words)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub at: TokenIndex,
}

/// A target of `goto`, or a case of a switch. They are numbered from zero within a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(pub u32);

/// Conditions are `bool`s. Code that cannot be reached from above may still hold a label.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StmtKind {
    /// Evaluated and discarded.
    Expr(ExprId),
    /// A local that is declared without an initializer has no statement.
    Initialize(LocalId, InitializerId),
    Block(StmtList),
    /// Evaluated and discarded on every way out of the block that this is directly in, the latest first, and
    /// after the value of a `return`. No jump passes over it into the rest of its block.
    Defer(ExprId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    /// `for` and `while`. `continue` goes to the step.
    Loop {
        condition: Option<ExprId>,
        step: Option<ExprId>,
        body: StmtId,
        unroll: Unroll,
    },
    DoWhile {
        body: StmtId,
        condition: ExprId,
        unroll: Unroll,
    },
    Switch(SwitchId),
    /// Marks the point before the next statement.
    Label(LabelId),
    Goto(LabelId),
    Break,
    Continue,
    /// The value has the function's result type, which may be `void`.
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unroll {
    #[default]
    Unspecified,
    Fully,
    /// At least 2.
    By(u32),
    Never,
}

#[derive(Debug, PartialEq)]
pub struct Switch {
    /// A promoted integer.
    pub value: ExprId,
    /// In source order. No two have a value in common.
    pub cases: Vec<Case>,
    pub default: Option<LabelId>,
    pub body: StmtId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    /// The first value, in the type of the switch's.
    pub bits: u64,
    /// How many values follow it in a `case FIRST ... LAST`.
    pub further: u64,
    pub label: LabelId,
}

/// A function that is written inside the definition: a block, or a kernel that runs one. It uses only locals of its own.
#[derive(Debug, PartialEq)]
pub struct Closure {
    pub name: Symbol,
    /// One for each captured variable, and then those that are written.
    pub parameters: Box<[LocalId]>,
    /// Where the enclosing function keeps what is captured.
    pub captures: Box<[LocalId]>,
    pub result: Type,
    pub body: StmtId,
    pub is_kernel: bool,
    pub at: TokenIndex,
}

/// A parameter, a variable or a temporary in private memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Local {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub alignment: u64,
    /// Whether `&` is applied to it or to a part of it.
    pub address_taken: bool,
    pub at: TokenIndex,
}

/// An object that belongs to one definition and outlives a call: a `local`, `constant` or `static`
/// variable, a string literal, or a compound literal at file scope.
#[derive(Clone, Debug, PartialEq)]
pub struct Static {
    pub name: Option<Symbol>,
    pub ty: Type,
    pub alignment: u64,
    /// `None` in local memory.
    pub value: Option<Constant>,
    /// The variable at file scope that it has become, since another definition of C++ names it too.
    pub variable: Option<Symbol>,
    pub at: TokenIndex,
}

#[derive(Debug, PartialEq)]
pub enum Initializer {
    /// A value of the object's type.
    Value(ExprId),
    /// An aggregate that is known whole, and holds no address.
    Constant(Constant),
    /// As [`Constant::Aggregate`], but never for a vector.
    Aggregate(Box<[(u64, Initializer)]>),
}
