"""For `scaling`: what C++ has many of, each with its smaller size."""

import itertools
from collections.abc import Callable

from repetition import Files, each, kernel


def cpp(body: str, before: str) -> Files:
    return {"main.clcpp": kernel(body, before)["main.cl"]}


def chain(first: str, link: str, last: str) -> Callable[[int], Files]:
    """Declarations that each need the one before. A `static_assert` asks for the last before any other is known."""
    return lambda n: cpp("", f"{first}\n{each(n, link)}static_assert({last.replace('@', str(n))} == {n});\n")


def uses(declaration: str, use: str, first: str = "") -> Callable[[int], Files]:
    return lambda n: cpp(each(n, use), f"{first}\n{each(n, declaration)}")


def in_class(member: str, use: str) -> Callable[[int], Files]:
    types = "struct t@ { int m; }; struct u@ : t@ {};"
    return lambda n: cpp(
        "s o;\n" + each(n, use), f"{each(n, types)}struct s {{ int v; s() {{}}\n{each(n, member)}}};\n"
    )


TAGGED = "template <int> struct Tag {};\ntemplate <class, class> struct Box {};\n"


def arithmetic_overloads(count: int) -> Files:
    names = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"]
    lists = list(itertools.islice(itertools.product(names, repeat=5), count))
    functions = "".join(f"int f({', '.join(types)}) {{ return {i}; }}\n" for i, types in enumerate(lists))
    return cpp("".join(f"x += f({', '.join(f'({ty})x' for ty in types)});\n" for types in lists), functions)


def nested_braces(count: int) -> Files:
    classes = "struct s0 { int v; };\n" + each(count, "struct s$ { int v; s$(const s@ &s) : v(s.v) {} };")
    return cpp(each(100, f"x = s{count}{'{' * (count + 1)}x{'}' * (count + 1)}.v;"), classes)


KINDS: dict[str, tuple[int, Callable[[int], Files]]] = {
    "constexpr chain": (1000, chain("constexpr int c0 = 0;", "constexpr int c$ = c@ + 1;", "c@")),
    "const chain": (1000, chain("const int c0 = 0;", "const int c$ = c@ + 1;", "c@")),
    "enumerator chain": (2000, chain("enum { c0 };", "enum { c$ = c@ + 1 };", "c@")),
    "one enum's chain": (5000, lambda n: cpp(f"x = c{n};", f"enum {{ c0,\n{each(n, 'c$ = c@ + 1,')}}};\n")),
    "static member chain": (
        1000,
        chain("struct s0 { static const int c = 0; };", "struct s$ { static const int c = s@::c + 1; };", "s@::c"),
    ),
    "one class's chain": (
        1000,
        lambda n: cpp(
            f"x = s::c{n};", f"struct s {{ static const int c0 = 0;\n{each(n, 'static const int c$ = c@;')}}};"
        ),
    ),
    "variable template chain": (
        1000,
        chain("template <int N> constexpr int c = N;", "template <> constexpr int c<$> = c<@> + 1;", "c<@>"),
    ),
    "specialization chain": (
        500,
        chain(
            "template <int> struct s { enum { c }; };",
            "template <> struct s<$> { enum { c = s<@>::c + 1 }; };",
            "s<@>::c",
        ),
    ),
    "constants through a template": (
        1000,
        chain("template <int N> constexpr int n = N + 1; const int c0 = 0;", "const int c$ = n<c@>;", "c@"),
    ),
    "local constants": (2000, lambda n: cpp("constexpr int c0 = 0;\n" + each(n, "constexpr int c$ = c@ + 1;"), "")),
    "initializers at start-up": (
        500,
        uses("int f@(int x) { return x + 1; } int v$ = f@(v@);", "x += v@;", "int v0;"),
    ),
    "flat directives": (500, uses("namespace n@ { int f@(int x) { return x; } } using namespace n@;", "x = f@(x);")),
    "directives in a block": (
        500,
        uses("namespace n@ { int f@(int x) { return x; } }", "using namespace n@; x = f@(x);"),
    ),
    "chained directives": (
        500,
        lambda n: cpp(
            f"using namespace n{n};\n" + each(n, f"x = f@(x) + n{n}::f@(x);"),
            "namespace n0 { int f0(int x) { return x; } }\n"
            + each(n, "namespace n$ { using namespace n@; int f$(int x) { return f0(x) + f@(x); } }"),
        ),
    ),
    "inline namespaces": (
        500,
        uses("namespace o { inline namespace n@ { struct s@ {}; int f@(s@) { return @; } } }", "x += f@(o::s@{});"),
    ),
    "overloads in namespaces": (
        500,
        uses("namespace n@ { struct s@ {}; int f(s@) { return @; } } using namespace n@;", "x += f(s@{});"),
    ),
    "nested braces": (10, nested_braces),
    "overloads": (500, uses("struct s@ { s@(int) {} }; int f(s@); int f(s@) { return @; }", "x += f(s@(x));")),
    "overloads that call others": (
        500,
        uses("struct s$ { int m; }; int f(s$ s) { return f(s@{s.m}); }", "", "struct s0 { int m; }; int f(s0);"),
    ),
    "overloads for bases": (
        500,
        uses("struct s@ {}; struct d@ : s@ {}; int f(long, const s@ &) { return @; }", "x += f(x, d@{});"),
    ),
    "overloads by constructors": (
        500,
        uses("struct t@ {}; struct s@ { s@(t@) {} }; int f(s@) { return @; }", "x += f(t@{});"),
    ),
    "overloads for instances": (
        500,
        uses("int f(tag<@>) { return @; }", "x += f(tag<@>{});", "template <int> struct tag {};"),
    ),
    "overloaded templates": (
        500,
        uses("template <class> struct s@ {}; template <class T> int f(s@<T>) { return @; }", "x += f(s@<int>{});"),
    ),
    "overloads for tags": (
        500,
        uses("template <class T> int f(Box<Tag<@>, T>) { return @; }", "x += f(Box<Tag<@>, int>());", TAGGED),
    ),
    "overloads for members": (500, uses("struct s@ { int m; }; int f(int s@::*) { return @; }", "x += f(&s@::m);")),
    "arithmetic overloads": (500, arithmetic_overloads),
    "overloaded operators": (
        500,
        uses("struct s@ {}; int operator+(s@, long) { return @; }", "x = s@{} + x;"),
    ),
    "overloaded methods": (500, in_class("int f(const t@ &) const { return @; }", "x += o.f(u@{});")),
    "overloaded constructors": (500, in_class("s(const t@ &t) : v(t.m) {}", "o = u@{}; x += s{t@{x}}.v;")),
    "overloaded members' operators": (500, in_class("int operator+(t@) { return @; }", "x += o + u@{};")),
    "overloaded friends": (500, in_class("friend int operator+(s, t@) { return @; }", "x += o + u@{};")),
}
