//! The interpreter on functions of OpenCL C. Each program's subject is the value that its last function returns.

use super::*;
use crate::dialect::{Dialect, Language, Standard};
use crate::testing::{CPP_NODES, Program};
use crate::tree::StmtKind;

impl DefinitionSource for Program {
    fn definition(&mut self, _: Option<&Checked>, name: Symbol) -> Result<Arc<Checked>, String> {
        self.check(&name.text()).map(Arc::new).ok_or_else(|| format!("`{name}` is not defined"))
    }
}

fn evaluate(program: &mut Program, subject: &Checked, object: Option<Object>) -> Result<Outcome, Failure> {
    let returned = subject.tree.stmts.iter().rev().find_map(|statement| match statement.kind {
        StmtKind::Return(value) => value,
        _ => None,
    });
    let seven = subject.tree.locals.iter().position(|local| local.name == Some(Symbol::intern("seven")));
    let locals = &seven.map(|index| (LocalId(index as u32), Constant::Bits(7))).into_iter().collect();
    let (tree, target) = (&subject.tree, subject.dialect.target);
    interpret(
        &RootTree { tree, records: subject, locals, target, object, rules: Rules::Constexpr },
        returned.unwrap(),
        program,
    )
}

fn show(value: &Constant) -> String {
    match value {
        Constant::Zero => "0".into(),
        Constant::Bits(bits) => bits.to_string(),
        Constant::Aggregate(parts) => {
            let parts: Vec<_> =
                parts.iter().map(|(index, part)| format!("{index}: {}", show(part))).collect();
            format!("{{{}}}", parts.join(", "))
        }
        Constant::Address(address) => match address.object {
            Object::Global(name, _) => format!("&{name}+{}", address.offset),
            Object::Static(id) => format!("&#{}+{}", id.0, address.offset),
        },
    }
}

fn render(outcome: Result<Outcome, Failure>) -> String {
    match outcome {
        Ok(Outcome { value, statics, .. }) => {
            let statics = statics.iter().map(|object| format!("; {}", show(object.value.as_ref().unwrap())));
            show(&value) + &statics.collect::<String>()
        }
        Err(failure) => failure.reason,
    }
}

/// The program defines `subject`.
#[track_caller]
fn check_subject(source: &str, expected: &str) {
    let mut program = Program::new(source);
    let subject = program.check("subject").unwrap();
    assert_eq!(render(evaluate(&mut program, &subject, None)), expected);
}

/// The program defines `f`, which has no parameters.
#[track_caller]
fn check(source: &str, expected: &str) {
    check_subject(&format!("{source}\n__typeof__(f()) subject(void) {{ return f(); }}"), expected);
}

#[track_caller]
fn check_body(body: &str, expected: &str) {
    check(&format!("int f(void) {{ {body} }}"), expected);
}

#[test]
fn control_flow() {
    check("int g(int n) { return n < 2 ? n : g(n - 1) + g(n - 2); } int f(void) { return g(15); }", "610");
    check_body(
        "int s = 0; for (int i = 0; ; i++) { if (i % 2) continue; if (i > 8) break; s += i; } return s;",
        "20",
    );
    check_body("int n = 0; do n++; while (0); while (n < 100) n *= 3; return n;", "243");
    check_body(
        "int s = 0; for (int i = -2; i < 6; i++) switch (i) {
             case -2 ... 0: s += 1; case 1: s += 10; break; case 2: continue; default: s += 100; } return s;",
        "343",
    );
    check_body(
        "int n = 7, s = 0; switch (n % 2) { case 0: do { s++; case 1: s++; } while ((n -= 2) > 0); } return s;",
        "7",
    );
    check_body(
        "int i = 0; goto in; again: i += 10; if (0) { in: i++; } if (i < 30) goto again; return i;",
        "31",
    );
    check_body("if (1) goto other; else other: return 4;", "4");
    check_body("for (int i = 0; ; i++) ({ if (i == 3) return ({ int j = i; j * 2; }); });", "6");
    check_body("int z = 0; return (z && 1 / z) + (!z || 1 / z) + __builtin_expect(z + 2, 0);", "3");
}

#[test]
fn numbers() {
    check_body("float x = 1; x /= 3; double y = x; return y > 1.0 / 3 && (int)(-x * 9) == -3;", "1");
    check_body("char c = 127; c++; uint u = 0; u--; int n = 33; return c + (u >> 24) + (1 << n);", "129");
    check_body(
        "uint x = 0x1200; return __builtin_clz(x) * 100 + __builtin_ffs(x) + __builtin_bswap16(x);",
        "1928",
    );
    check_body("uchar x = 0x81; return __builtin_rotateright8(x, 1) + __builtin_abs(-x);", "321");
    check(
        "int4 f(void) { int4 v = (int4)(1, (int2)(2), 4); v.wx = v.xw; v.hi[0] += 5; return v > 3 ? v * 2 : v; }",
        "{0: 8, 1: 2, 2: 14, 3: 1}",
    );
    check_body("uchar4 v; v.lo = (uchar2)(1, 2); v.hi = 0; return as_int(v);", "513");
}

#[test]
fn objects() {
    check(
        "struct S { char c; int a[3]; }; struct S g(struct S s) { s.a[1]++; return s; }
         struct S f(void) { struct S s = {1, {2}}, t = g(s); s.a[2] = t.a[1] + g(g(t)).a[1]; return s; }",
        "{0: 1, 1: {0: 2, 2: 4}}",
    );
    check_body(
        "int a[] = {1, 2, 3}, s = 0, *p = a; while (p < a + 3) s += *p++; return s * 10 + (p - a);",
        "63",
    );
    check_body("union { float f; uint u; uchar b[4]; } x = {1}; x.b[0] = 2; return x.u == 0x3F800002;", "1");
    check("union U { char c; int i; }; union U f(void) { union U u; u.i = 256; return u; }", "{1: 256}");
    check(
        "struct D { int a; struct B { int b; } base; };
         int f(void) { struct D d = {5, {6}}; struct B *b = &d.base; return ((struct D *)((char *)b - 4))->a; }",
        "5",
    );
    check(
        "struct H { int a[1 << 28]; }; struct H f(void) { struct H h = {0}; h.a[99999] = 1; return h; }",
        "{0: {99999: 1}}",
    );
}

#[test]
fn bit_fields() {
    let source = "struct B { int a : 3; unsigned b : 9; };
        struct B f(void) { struct B s = {1, 2}; s.b += (s.a = 7) + 512; return s; }
        struct B subject(void) { return f(); }";
    let mut program =
        Program::in_dialect(source, Dialect { language: Language::C(Standard::C17), ..Dialect::default() });
    let subject = program.check("subject").unwrap();
    assert_eq!(render(evaluate(&mut program, &subject, None)), "{0: 4294967295, 1: 1}");
}

#[test]
fn deferred_expressions() {
    let check_order = |body: &str, digits: &str| {
        let source = format!(
            "{CPP_NODES} int note(int *log, int digit) {{ return *log = *log * 10 + digit; }}
             int g(int *log) {{ {body} }} int f(void) {{ int log = 0, last = g(&log); return note(&log, last); }}"
        );
        check(&source.replace("N(", "note(log, "), digits);
    };
    check_order("defer(N(1)); { defer(N(2)); N(3); } defer(N(4)); return N(5) % 10;", "325415");
    check_order(
        "for (int i = 1; ; i++) { defer(N(i)); if (i == 1) continue; defer(N(7)); break; } return 0;",
        "1720",
    );
    check_order(
        "int i = 0; defer(N(1)); back: defer(N(2)); if (!i++) goto back; { defer(N(3)); goto out; } out: return 0;",
        "23210",
    );
    check_order("return finally(({ int n = 4; defer(N(n++)); n; }), N(2));", "424");
}

#[test]
fn objects_are_built_in_place() {
    let source = format!(
        "{CPP_NODES} global struct Pinned object;
         struct Pinned make(int n) {{ struct Pinned *p, result = construct(p, (p->self = p, p->value = n)); return result; }}
         int f(void) {{ struct Pinned a = 1 ? (0, make(1)) : make(2), b; emplace(b, make(3)); return a.self == &a && b.self == &b; }}"
    );
    check(&source, "1");
    let mut program = Program::new(&format!("{source} struct Pinned subject(void) {{ return make(4); }}"));
    let [subject, object] = ["subject", "object"].map(|name| program.check(name).unwrap());
    let object = Object::Global(object.header.name, object.header.ty);
    assert_eq!(render(evaluate(&mut program, &subject, Some(object))), "{0: &object+0, 1: 4}");
    assert_eq!(
        render(evaluate(&mut program, &subject, None)),
        "its value points to an unnamed object, whose address is not fixed"
    );

    let source = "int f(void) { struct Derived d = {{}, {1, 2}, 3}; d.base = (struct Base){4}; return d.base.a + d.c; }";
    check(&format!("{CPP_NODES}{source}"), "7");
}

#[test]
fn static_objects() {
    check(
        "constant int t[] = {1, 2, 3}; constant int *constant p = t + 1; int f(void) { return p[1] + \"ab\"[1]; }",
        "101",
    );
    check("global int g[4]; global int *f(void) { return g + 4; }", "&g+16");
    check("constant char *f(void) { return \"ab\" + 1; }", "&#0+1; {0: 97, 1: 98}");
    check("global int g = 1; int f(void) { return g; }", "`g` is not a constant, in `f`");
    check("global int g; int f(void) { return g = 1; }", "it changes `g`, in `f`");
    check("int g(void); int f(void) { return g(); }", "`g` is not defined");
    check_body("return get_work_dim();", "`get_work_dim` is not constexpr, in `f`");
}

#[test]
fn locals_of_the_subject() {
    check_subject("int g(int *p) { return *p; } int subject(int seven) { return g(&seven); }", "7");
    check_subject("int subject(int n) { return n; }", "`n` is not a constant");
    check_subject("int subject(int n) { return n = 1; }", "it changes `n`");
    check_subject("int subject(void) { return ({ int n; n = 1; n + (int[]){1, 2}[n]; }); }", "3");
}

#[test]
fn undefined_behaviour() {
    for (body, clause) in [
        ("int n = INT_MAX; return n + 1;", "2147483648 overflows `int`"),
        ("int n = INT_MIN; return n % -1;", "2147483648 overflows `int`"),
        ("int n = INT_MIN; return -n;", "2147483648 overflows `int`"),
        ("int n = 0; return 1 / n;", "it divides by zero"),
        ("float x = 1e10f; return x;", "1e10 is out of the range of `int`"),
        ("int n; return n;", "it reads `n` where that is uninitialized"),
        ("int *p = 0; return *p;", "it goes through a null pointer"),
        ("struct { int a[2], b; } s = {0}; int i = 2; return s.a[i];", "it goes past the end of an object"),
        ("int a[2], *p = a; return p - 1 == p;", "it moves a pointer out of its array"),
        ("int a, b; return &a < &b;", "it orders pointers to different objects"),
        ("int *p; { int n = 1; p = &n; } return *p;", "it uses an object whose lifetime has ended"),
        ("int n = 0; if (n) return 1;", "it ends without a result"),
        ("volatile int n = 0; return n;", "it reads something volatile"),
    ] {
        check_body(
            &body.replace("INT_MAX", "0x7fffffff").replace("INT_MIN", "~0x7fffffff"),
            &format!("{clause}, in `f`"),
        );
    }
    check(
        "int *f(void) { int n; int *p = &n; return p; }",
        "its value points to an object whose lifetime has ended",
    );
    check(
        "struct S { int a, b; }; struct S f(void) { struct S s; s.a = 1; return s; }",
        "a part of its value is uninitialized",
    );
}

#[test]
fn a_failure_is_at_the_subject_s_call() {
    let mut program =
        Program::new("int g(int n) { return 1 / n; } int subject(void) { return g(1) + g(0); }");
    let subject = program.check("subject").unwrap();
    let mut calls =
        subject.tree.exprs.iter().filter(|expr| matches!(expr.kind, crate::tree::ExprKind::Call(..)));
    assert_eq!(evaluate(&mut program, &subject, None).unwrap_err().at, calls.next_back().unwrap().at);
}

#[test]
fn limits() {
    let recursion = |depth| {
        format!("int g(int n) {{ return n ? g(n - 1) + 1 : 0; }} int f(void) {{ return g({depth}); }}")
    };
    check(&recursion(510), "510");
    check(&recursion(511), "it nests more than 512 calls, in `g`");
    check_body("for (;;);", "it takes more than 4194304 steps, in `f`");
    check_body(&format!("int n = 1; return n{};", " + n".repeat(20_000)), "20001");
}
