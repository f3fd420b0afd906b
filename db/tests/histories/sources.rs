//! The projects that histories edit, and that of C. A file is a list of places, and a place is the texts that it may have.
//!
//! The first text of each place goes with all other first texts. `@` stands for a small random number.

pub type Places = &'static [&'static [&'static str]];

pub struct Project {
    pub sources: &'static [Source],
    /// The main file of each unit.
    pub units: &'static [&'static str],
    pub options: &'static [&'static str],
    /// Put between any two words, most of these break the source.
    pub slips: &'static [&'static str],
}

pub const C: Project = Project { sources: SOURCES, units: UNITS, options: OPTIONS, slips: SLIPS };

pub struct Source {
    pub path: &'static str,
    pub places: Places,
    /// It begins absent, and the project builds without it.
    pub is_optional: bool,
}

pub const fn needed(path: &'static str, places: Places) -> Source {
    Source { path, places, is_optional: false }
}

pub const fn optional(path: &'static str, places: Places) -> Source {
    Source { path, places, is_optional: true }
}

const SOURCES: &[Source] = &[
    needed("src/a.cl", FIRST),
    needed("src/b.cl", SECOND),
    needed("src/deep/c.cl", FIRST),
    needed("include/types.h", TYPES),
    needed("include/math.h", MATH),
    needed("include/steps.inc", STEPS),
    optional("include/config.h", CONFIG),
    // These shadow the headers above, for some includers or for all.
    optional("src/math.h", MATH),
    optional("override/types.h", TYPES),
];

const UNITS: &[&str] = &["src/a.cl", "src/a.cl", "src/b.cl", "src/deep/c.cl"];

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "-DFACTOR=2", "-DFACTOR=3", "-UFACTOR", "-DWIDE", "-DUNREAD", "-w", "-Werror", "-g", "-fwrapv", "-cl-std=CL2.0",
    "-cl-std=CL3.0", "-cl-fast-relaxed-math", "-cl-single-precision-constant", "--target=spirv32", "-includetypes.h",
    "--reflect=json", "--target=vulkan",
];

#[rustfmt::skip]
const SLIPS: &[&str] = &[
    "{", "}", "(", ")", ";", "/*", "*/", "\"", "\\\n", "long", "static", "nowhere", "+ __COUNTER__", "\n#if FACTOR == 2\n",
    "\n#else\n", "\n#endif\n", "\n#error stop\n", "\n#define twice scale\n", "\n#undef FACTOR\n", "\n#pragma pack(1)\n",
    "\n#include \"math.h\"\n", "\n#include \"absent.h\"\n", "\nlong scale(int);\n", "\nstruct Late { char c; };\n",
];

pub const NOTHING_MUCH: &[&str] = &["", "", "// note @", "\n\n", "/* @\n*/", "#warning mind @", "#line 10@"];

/// Enough declarations for units to share the file scope up to the next `#include`, or the end of the file.
const CROWD: &[&str] = &["#define SIX(x) x x x x x x\nSIX(SIX(struct Crowd;))", ""];

const TYPES: Places = &[
    &["#pragma once\n#if 1", "#ifndef TYPES_H\n#define TYPES_H"],
    NOTHING_MUCH,
    &["", "#if __has_include(\"config.h\")\n#include \"config.h\"\n#endif"],
    &["#ifndef FACTOR\n#define FACTOR 1@\n#endif", "#undef FACTOR\n#define FACTOR 2@"],
    &[
        "typedef int Number;",
        "typedef short Number;",
        "#ifdef WIDE\ntypedef long Number;\n#else\n#define Number int\n#endif",
    ],
    &["enum { COUNT = 2 + @ };", "#define COUNT (FACTOR + 1)", "enum { BEFORE = @, BETWEEN, COUNT };"],
    &["", "", "#pragma pack(2)", "#pragma pack(push, 1)"],
    &[
        "struct Inner { char tag; Number value; };",
        "struct Inner { Number value; char tag; char more[COUNT]; };",
        "struct __attribute__((packed)) Inner { char tag; Number value; };",
    ],
    &[
        "typedef struct { struct Inner inner; struct Late *late; int x; } Point;",
        "typedef struct { int x; struct Late *late; struct Inner inner; float4 pad; } Point;",
        "typedef union Shape { int x; struct Inner inner; } Point;",
    ],
    CROWD,
    &["", "#pragma OPENCL FP_CONTRACT OFF"],
    &["#endif"],
];

const CONFIG: Places = &[&["#define WIDE", "#undef WIDE", "#undef FACTOR\n#define FACTOR 3@"], NOTHING_MUCH];

const STEPS: Places =
    &[&["total += @;", "total ^= __LINE__;", "total -= __COUNTER__ + __INCLUDE_LEVEL__;"], NOTHING_MUCH];

const MATH: Places = &[
    &[
        "#ifndef MATH_H\n#define MATH_H\n#include <types.h>",
        "#ifndef MATH_H\n#define MATH_H\n#include \"../include/types.h\"",
    ],
    NOTHING_MUCH,
    &["#define STEP(x) ((x) + @)", "#define STEP(x) ((x) * __LINE__)", "#define STEP(x) ((x) + __COUNTER__)"],
    &[
        "constant int table[] = { 1, @ };",
        "constant int table[COUNT] = { @ };",
        "static constant short table[] = { @, 2, 3 };",
    ],
    &["int twice(", "static int twice(", "inline long twice(", "__attribute__((overloadable)) int twice("],
    &["int a)", "short a)", "Number a)"],
    &[
        "{ return a + a; }",
        "{ return STEP(a) << @; }",
        "{ if (a) return @; }",
        "{ struct Inner { long own; } v = { a }; return v.own; }",
    ],
    &[
        "int scale(int a) { return a * FACTOR; }",
        "int scale(int a) { return twice(a) + table[1] + sizeof table; }",
        "int scale(int a) { int total = a;\n#include <steps.inc>\nreturn total; }",
        "float scale(float a) { return a * 1.@ + a; }",
    ],
    NOTHING_MUCH,
    &[
        "int first(global Point *point) { return point->x + point->inner.value; }",
        "int first(global Point *point) { Point copy = point[@]; return copy.inner.tag + sizeof(Point); }",
        "int first(global Point *point);",
    ],
    &["int unused(int a) { return a - @; }", "", "int unused(void) { return __LINE__ + __COUNTER__; }"],
    CROWD,
    &["#endif"],
];

const FIRST: Places = &[
    &["", "", "#define WIDE", "#ifndef FACTOR\n#define FACTOR 4@\n#endif"],
    &[
        "#include \"math.h\"",
        "#include <math.h>",
        "#include <types.h>\n#include \"math.h\"\n#include <math.h>",
    ],
    NOTHING_MUCH,
    &["", "struct Late { int late[1@]; };", "int later(int);"],
    &[
        "kernel void run(",
        "kernel void run@(",
        "kernel __attribute__((reqd_work_group_size(1@, 1, 1))) void run(",
    ],
    &[
        "global int *out, global Point *point) {",
        "global long *restrict out, global Point *point, int more) {",
    ],
    &[
        "*out = twice(@) + first(point);",
        "for (int i = 0; i < COUNT; i++) out[i] = scale(STEP(i));",
        "local Number shared[COUNT]; shared[get_local_id(0)] = @; *out = shared[1];",
        "printf(\"%s %d\", __FILE__, __LINE__);",
        "*out = sizeof __FILE__;",
    ],
    &["}"],
    &["", "int later(int a) { return a / 1@; }"],
    &["kernel void other(global float *out) { *out = sin(*out) * scale(@) + 0.5; }", ""],
];

const SECOND: Places = &[
    &["#include <types.h>", "#include \"math.h\"", "#include \"../include/math.h\"", "#include \"a.cl\""],
    NOTHING_MUCH,
    &[
        "static int own(int a) { return a + FACTOR; }",
        "int own(int a) { return __COUNTER__ + @; }",
        "#define own(a) (a)",
    ],
    &[
        "kernel void second(global Point *point) { point->x = own(@); }",
        "kernel void second(global Number *out) { *out = own(sizeof(struct Inner)); }",
        "void second(void) {}",
    ],
];
