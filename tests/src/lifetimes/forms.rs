//! The grammar of the programs. In a form, `$name` stands for something that the generator fills in.
//!
//! Operands that log meet only where C++17 orders them, so a call has one such argument and `+` has none. Nothing
//! returns a local variable, whose copy may be elided, and a lambda copies at most one object, since the order of its
//! fields is unspecified. One thing is the Itanium ABI's choice: a parameter ends with the caller's full-expression.
//!
//! No jump leaves a `$sealed_…` part: compilers differ on which loop a `break` in a loop's head belongs to. One leaves
//! an `$inner_…` part only if the peer is clang, since g++ 12 then forgets the parts that an aggregate has so far.

/// Begins a form that g++ 12 gets wrong, and that is used only if the peer is clang.
pub const ONLY_CLANG: &str = "/* clang */";

/// For these, g++ 12 has a generic lambda capture a constant, or `this`, that it does not use. clang does not.
pub const OVERCAPTURED: Forms = &["$constant", "method($object)"];

/// The first is the one to use when there is no depth left.
pub type Forms = &'static [&'static str];

pub const INTEGER: Forms = &[
    "n($id)",
    "n($integer)",
    "$counter",
    "$counter++",
    "($counter = $integer)",
    "($counter += $integer)",
    "$constant",
    "read($constant)",
    "field",
    "method($integer)",
    "method($object)",
    "Seed::method($integer)",
    "($integer << ($integer & 3))",
    "($integer >> ($integer & 3))",
    "($integer, $integer)",
    "((void)$object, $integer)",
    "($condition ? $integer : $integer)",
    "uint($condition)",
    "cells($integer)[$integer & 3]",
    "($integer & 3)[cells($integer)]",
    "(cell($integer) = $integer)",
    "(cell($integer) ^= $integer)",
    "read(cell($integer) = $integer)",
    "read(cell($integer) += $integer)",
    "(changed($integer) = plain($integer)).value",
    // g++ leaves out the copy, and so reads the original too late.
    "/* clang */(changed($integer) = Plain(plain($integer))).value",
    "n($object.*member($integer))",
    "n(address($object)->*member($integer))",
    "($object->*$object)",
    "$object.get()",
    "$object.plus($integer)",
    "$object.alone($integer)",
    "uint($object.fixed)",
    "$object[$integer]",
    "$object($object)",
    "$object->plus($integer)",
    "use($object)",
    "use($integer)",
    "take($object)",
    "forward($object)",
    "defaulted()",
    "Listed{$integer, $object, $object}.sum",
    "uint(Number{$inner_object})",
    "Heir($integer).own.get()",
    "Heir($inner_object, 0).own.get()",
    "Members($object).first.get()",
    "Holder{{$inner_object}}.part.held.get()",
    "destroy(new (Storage{}, $integer) T($inner_object))",
    "destroy(new (Storage{}, $integer) Pair{$inner_object, $inner_object})",
    "uint(noexcept($unevaluated))",
    "uint(sizeof($unevaluated))",
    "({ $statements n($integer); })",
    "({ if ($condition) $jump; n($integer); })",
    "({ if ($condition) $jump; n($id); })",
    "call($lambda)",
    "call($lambda)",
    "call_copy($lambda)",
];

pub const CONDITION: Forms = &[
    "yes($id)",
    "no($id)",
    "bool($integer & 1)",
    "bool($object)",
    "!$condition",
    "($condition && $condition)",
    "($condition || $condition)",
    "($object && $object)",
    "(false && $condition)",
];

pub const OBJECT: Forms = &["$prvalue", "$prvalue", "$prvalue", "$lvalue", "$xvalue", "keep($object)"];

pub const PRVALUE: Forms = &[
    "T($id)",
    "T($id)",
    "T($integer)",
    "T{$integer}",
    "T($object)",
    "make($integer)",
    "pass($object)",
    "pass_grouped($object)",
    "(-$object)",
    "($object << $object)",
    "($object >> $object)",
    "($integer, $prvalue)",
    "($object, $prvalue)",
    "($condition ? $prvalue : $prvalue)",
    "($condition ? $lvalue : $prvalue)",
    "($condition ? $prvalue : $xvalue)",
    "T($condition ? keep($object) : $prvalue)",
    "(true ? $prvalue : $prvalue)",
];

pub const LVALUE: Forms = &[
    "$variable",
    "touch($lvalue)",
    "($lvalue = $object)",
    "($prvalue = $object)",
    // g++ converts the integer after it has evaluated the left operand.
    "/* clang */($lvalue = $integer)",
    "($lvalue += $object)",
    "($lvalue -= $integer)",
    "($lvalue *= plain($integer))",
    "($object, $lvalue)",
    "($condition ? $lvalue : $lvalue)",
];

pub const XVALUE: Forms = &[
    "static_cast<T &&>($lvalue)",
    "static_cast<T &&>($prvalue)",
    "Pair{$inner_object, $inner_object}.second",
    "Nested{{$inner_object, $inner_object}}.last",
    "Nested{$inner_object, $inner_object, $inner_object}.pair.first",
    "($object, $xvalue)",
    "($condition ? $xvalue : $xvalue)",
];

/// `$own` is one number throughout a form, and `$new_…` declares what later parts and statements may use.
pub const STATEMENT: Forms = &[
    "n($integer);",
    "n($integer);",
    "n($integer);",
    "(void)$object;",
    "($object, $object);",
    "T $new_variable = $object;",
    "T $new_variable($integer);",
    "uint $new_counter = $integer;",
    "const uint $new_constant = $id;",
    "const uint once$own = T($id).id;",
    "const T &bound$own = $inner_object;",
    "T &&$new_variable = $inner_prvalue;",
    "const uint &bound$own = T($inner_object).id;",
    // g++ does not extend the life of a temporary through a member of what `,` gives.
    "/* clang */const uint &bound$own = $object.id;",
    "const T &bound$own = References{$inner_object, $inner_integer, $inner_object}.first;",
    "References bound$own{$inner_object, $inner_integer, $inner_object};",
    "Pair pair$own = {$inner_object, $inner_object}; Pair copy$own = pair$own; copy$own = pair$own;",
    "auto [first$own, second$own] = Pair{$inner_object, $inner_object};",
    "T array$own[2] = {$inner_object, $inner_object};",
    "Element array$own[2];",
    "Element array$own[3] = {$inner_object};",
    "{ $statements }",
    "{ T $hiding_variable($id); $statements }",
    "if ($condition) $jump;",
    "if ($condition) { $statements } else { $statements }",
    "if (T $new_variable = $object; $condition) { $statements }",
    "if (T $new_variable = $object) { $statements } else { $statements }",
    "for (uint turn$own = 0; turn$own < 2 && $sealed_condition; ++turn$own, $sealed_object) { $loop_body }",
    // g++ destroys the variable before the step.
    "/* clang */for (uint turn$own = 0; T $new_variable = turn$own < 2; ++turn$own, $sealed_object) { $loop_body }",
    "{ uint turn$own = 0; while (T $new_variable = turn$own++ < 2) { $loop_body } }",
    "{ uint turn$own = 0; do { $loop_body } while (turn$own++ < 1 && $sealed_condition); }",
    "for (T $new_variable : Range{$inner_object}) { $loop_body }",
    "switch (T held$own = $object; $integer % 3) { case 0: { $case } case 1: { $case } break; default: { $case } }",
    "{ { $before_label } label$own:; }",
    "{ uint turn$own = 0; label$own: T held$own($id); { $statements } if (!turn$own++) goto label$own; }",
];

/// A list of captures, and whether it may copy only one of the objects around it.
pub const CAPTURES: &[(&str, bool)] = &[
    ("[=]", true),
    ("[=]", true),
    ("[=, *this]", true),
    ("[&]", false),
    ("[&, this]", false),
    ("[&, $new_variable = $inner_object]", false),
];
