//! The project of C++ that histories edit. Its headers hold what definitions share: templates, and the bodies
//! that give other declarations a type or a value.

use crate::sources::{NOTHING_MUCH, Places, Project, needed, optional};

#[rustfmt::skip]
pub const CPP: Project = Project {
    sources: &[
        needed("src/a.clcpp", FIRST),
        needed("src/b.clcpp", SECOND),
        needed("include/values.h", VALUES),
        needed("include/classes.h", CLASSES),
        needed("include/templates.h", TEMPLATES),
        optional("override/values.h", VALUES),
    ],
    units: &["src/a.clcpp", "src/a.clcpp", "src/b.clcpp"],
    options: &[
        "-DFACTOR=2", "-DFACTOR=3", "-DWIDE", "-DUNREAD", "-w", "-Werror", "-g", "-fwrapv", "-cl-std=clc++1.0",
        "-cl-std=clc++2021", "--target=spirv32", "--reflect=json",
    ],
    slips: &[
        "{", "}", "(", ")", ";", "<", ">", "::", "&", "...", "/*", "const", "static", "constexpr", "auto", "inline",
        "private:", "template <class T>", "typename", "nowhere", "namespace lib {", "+ __COUNTER__", "\n#if FACTOR == 2\n",
        "\n#endif\n", "\n#define twice scale\n", "\n#pragma pack(1)\n", "\n#include \"absent.h\"\n",
    ],
};

const VALUES: Places = &[
    &["#pragma once\n#ifndef FACTOR\n#define FACTOR 1@\n#endif"],
    NOTHING_MUCH,
    &["namespace lib {", "namespace lib { inline namespace v@ { enum class Tag { a }; }"],
    &[
        "using Number = int;",
        "typedef short Number;",
        "#ifdef WIDE\nusing Number = long;\n#else\nusing Number = int;\n#endif",
    ],
    &["enum class Mode { plain, twice = 1@ };", "enum Mode : char { twice = @, plain };"],
    &["constexpr int step(int n)", "constexpr long step(Number n)", "constexpr auto step(int n)"],
    &[
        "{ return n + @; }",
        "{ int total = 0; for (int i = 0; i < n; i++) total += @; return total + 1; }",
        "{ return [n] { return n + FACTOR % 3; }(); }",
        "{ struct Own { int v; }; return Own{n + @}.v; }",
    ],
    &["constexpr int count = step(2);", "const int count = 2 + @;", "enum { count = step(1) + 1 };"],
    &["auto widen(int a)", "inline auto widen(Number a)", "static decltype(auto) widen(int a)"],
    &["{ return a + @; }", "{ return a * 1@L; }", "{ return a * 0.5f; }", "{ return char(a); }"],
    &["inline auto adder(int a)", "auto adder(short a)"],
    &[
        "{ return [a](int b) { return a + b + @; }; }",
        "{ long wide = a; return [=](auto b) { return a + wide * b; }; }",
        "{ struct Add { int a; int operator()(int b) const { return a - b * @; } }; return Add{a}; }",
    ],
    &["int seed()", "inline int seed()", "constexpr int seed()"],
    &["{ return 1@; }", "{ return count * FACTOR; }", "{ return __LINE__; }"],
    &["}"],
];

const CLASSES: Places = &[
    &["#pragma once\n#include <values.h>\nnamespace lib {"],
    &[
        "struct Base { int id = @; };",
        "struct Base { char tag[count]; int id = step(@); };",
        "struct Base { Number id; Base() : id(seed()) {} };",
        "struct Base { decltype(widen(1)) id = 1; };",
    ],
    &["class Counter : public Base { Number total; public:", "struct Counter : Base { long total = @;"],
    NOTHING_MUCH,
    &[
        "Counter(int start = @) : total(start) {}",
        "explicit Counter(int start = seed()) { total = start + id; }",
        "Counter(long start = 0) : total(start * FACTOR) {}",
    ],
    &[
        "",
        "~Counter() { total = @; }",
        "Counter(const Counter &other) : Base(other), total(other.total + @) {}",
    ],
    &["int get() const", "auto get() const", "Number get() const noexcept"],
    &["{ return total + @; }", "{ return [this] { return total * id; }(); }", "{ return later(@); }"],
    &["int later(int a) const { return a + limit; }", "static long later(long a) { return a << @; }"],
    &["static constexpr int limit = 1@;", "static const int limit = count;", "static inline int limit = @;"],
    &["void add(int amount);", "void add(int amount); void add(float) = delete;"],
    &["};"],
    &["inline void Counter::add(int amount)", "void Counter::add(int amount)"],
    &["{ total += amount; }", "{ static int calls = @; total += amount + calls++; }"],
    &["inline int weigh(const Counter &c) { return c.get() + @; }", "int weigh(Base b) { return b.id; }"],
    &["}"],
];

const TEMPLATES: Places = &[
    &["#pragma once\n#include \"classes.h\"\nnamespace lib {"],
    &["template <class T> T twice(T a)", "template <class U, class T = U> auto twice(U a)"],
    &[
        "{ return a + a; }",
        "{ if constexpr (sizeof(T) > 4) return T(a * @); else return T(a + 1); }",
        "{ return [&](auto b) { return T(a * b); }(@); }",
    ],
    &[
        "",
        "inline long twice(long a) { return a - @; }",
        "template <> inline short twice(short a) { return @; }",
    ],
    NOTHING_MUCH,
    &["template <class T, int N = count> struct Box {", "template <class T, int N = 2> struct Box : Base {"],
    &["T items[N] = {};", "T items[N + @] = {T(@)};", "char pad = @; T items[N] = {};"],
    &["T sum() const", "auto sum() const"],
    &["{ T total = @; for (T item : items) total += item; return total; }", "{ return twice(items[0]); }"],
    &["void fill(T value); };"],
    &["template <class T, int N> void Box<T, N>::fill(T value)"],
    &["{ for (T &item : items) item = value; }", "{ items[0] = value + @; }"],
    &[
        "",
        "template <int N> struct Box<float, N> { float only = @; float sum() const { return only; } void fill(float) {} };",
        "template <> inline void Box<int>::fill(int) { items[0] = @; }",
    ],
    &[
        "template <class T> constexpr int rank = sizeof(T) + @;",
        "template <class T> constexpr int rank = step(@);",
    ],
    &["", "template <> constexpr int rank<long> = 1@;", "template <class T> constexpr int rank<T *> = @;"],
    &["template <class... T> auto total(T... a)"],
    &[
        "{ return (a + ... + @); }",
        "{ return (twice(a) * ...); }",
        "{ return sizeof...(T) + (rank<T> + ...); }",
    ],
    &["template <class T> int measure(const T &thing) { return weigh(thing) + @; }"],
    &["}"],
];

const FIRST: Places = &[
    &["", "", "#define WIDE"],
    &["#include <templates.h>", "#include <values.h>\n#include <templates.h>"],
    NOTHING_MUCH,
    &["using namespace lib;", "namespace short_name = lib; using namespace short_name;"],
    &[
        "Counter shared(@);",
        "Counter shared(seed());",
        "static Counter shared(adder(1)(@));",
        "Counter shared;",
    ],
    &["struct Own { int v; };", "namespace { struct Own { int v; long more[step(1)]; }; }"],
    &[
        "int weigh(Own own) { return own.v * @; }",
        "template <class T = int> T weigh(const Own &) { return @; }",
    ],
    &["kernel void run(global int *out) {", "kernel void run@(global long *out) {"],
    &[
        "Box<int> box; box.fill(*out); *out = box.sum();",
        "Box<float, 3> box; box.fill(@); *out = box.sum() + rank<long>;",
        "Counter counter(*out); counter.add(@); *out = measure(counter);",
        "*out = total(*out, 2L, short(@)) + int(Mode::twice);",
    ],
    &[
        "out[1] = shared.get() + twice(@);",
        "out[1] = adder(*out)(@) + sizeof(widen(0));",
        "auto add = [&](auto by) { out[1] += by + @; }; add(1); add(2.0f);",
        "struct Local : Own { int get() { return v + @; } }; Local l{}; out[1] = measure(Own(l)) + l.get();",
    ],
    &["}"],
    &["", "template struct lib::Box<short, 2>;", "static_assert(step(1) < 1@, \"too far\");"],
];

const SECOND: Places = &[
    &["#include <templates.h>", "#include \"a.clcpp\""],
    NOTHING_MUCH,
    &[
        "",
        "template <> struct lib::Box<char, 1> { void fill(char) {} int sum() { return @; } };",
        "namespace lib { int twice(char) { return @; } }",
    ],
    &["lib::Box<int> kept;", "lib::Box<int, lib::step(1)> kept;", "auto kept = lib::Box<long>();"],
    &["kernel void second(global int *out) { lib::Box<char, 1> small; small.fill(@);"],
    &[
        "kept.fill(*out); *out = kept.sum() + small.sum(); }",
        "*out = lib::twice(*out) + lib::widen(@) + lib::rank<int *>; }",
        "*out = [=] { return lib::measure(lib::Counter(@)); }(); }",
    ],
];
