//! Names that clang 22 gives for `spirv64`, with `C2` and `D2`; and those that need only be unique.

use rustc_hash::FxHashSet;

use super::{linkage_name, overloadable_name, type_name};
use crate::syntax::{Symbol, sym};
use crate::types::AddressSpace::{self, Generic, Global, Local, Private};
use crate::types::ReferenceKind::{self, Lvalue, Rvalue};
use crate::types::TemplateArgument::{self, Pack, Template, Type as Of, Value};
use crate::types::{
    FunctionName, Path, PathSegment, Pattern, Qualifiers, Receiver, RecordKind, RecordName, Scalar,
    Signature, Type,
};

const ROOT: Path = Path::ROOT;
const INT: Type = Type::INT;
const VOID: Type = Type::VOID;

impl Path {
    fn space(self, name: &str) -> Path {
        self.child(PathSegment::Namespace(Some(Symbol::intern(name))))
    }

    fn class(self, name: &str) -> Path {
        self.child(PathSegment::Type(RecordKind::Struct, RecordName::Tag(Symbol::intern(name))))
    }

    fn variable(self, name: &str) -> Path {
        self.child(PathSegment::Named(Symbol::intern(name)))
    }

    fn local(self, ordinal: u32) -> Path {
        self.child(PathSegment::Local { tokens: 7, ordinal })
    }

    fn of(self, arguments: &[TemplateArgument]) -> Path {
        self.child(PathSegment::Instance(arguments.iter().copied().collect()))
    }

    fn function(self, name: &str, result: Type, parameters: &[Type]) -> Path {
        let ty = Type::function(Signature {
            result,
            parameters: parameters.into(),
            variadic: false,
            is_noexcept: false,
            object: Default::default(),
        });
        self.child(PathSegment::Function(FunctionName {
            name: Symbol::intern(name),
            ty,
            receiver: None,
            template: None,
        }))
    }

    fn changed(self, change: impl FnOnce(&mut FunctionName)) -> Path {
        let PathSegment::Function(mut function) = self.segment() else { panic!("{self} is no function") };
        change(&mut function);
        self.parent().child(PathSegment::Function(function))
    }

    fn on(self, space: AddressSpace, qualifiers: Qualifiers, reference: Option<ReferenceKind>) -> Path {
        let ty = self.parent().ty().in_space(space).qualified(qualifiers);
        self.changed(|function| function.receiver = Some(Receiver { ty, reference }))
    }

    fn method(self, name: &str, result: Type, parameters: &[Type]) -> Path {
        self.function(name, result, parameters).on(Generic, Qualifiers::empty(), None)
    }

    fn template(self, parameters: &[Type]) -> Path {
        self.changed(|function| function.template = Some(parameters.iter().copied().map(Of).collect()))
    }
}

fn parameter(index: u16) -> Type {
    Type::pattern(Pattern::Parameter { level: 0, index })
}

fn instance(template: Path, arguments: &[TemplateArgument]) -> Type {
    Type::pattern(Pattern::Instance(template, arguments.iter().copied().collect()))
}

fn pack(elements: &[TemplateArgument]) -> TemplateArgument {
    Pack(elements.iter().copied().collect())
}

fn pointer(pointee: Type, space: AddressSpace) -> Type {
    Type::pointer(pointee.in_space(space))
}

fn constant(ty: Type) -> Type {
    ty.qualified(Qualifiers::CONST)
}

#[track_caller]
fn check(path: Path, expected: &str) {
    assert_eq!(linkage_name(path).text(), expected, "{path}");
}

#[test]
fn namespaces_and_variables() {
    let (n, std) = (ROOT.space("n"), ROOT.space("std"));
    let (a, s, v) = (n.class("A").ty(), std.class("S").ty(), std.class("V").of(&[Of(INT)]));
    let [e, f] = ["E", "F"].map(|name| Type::enumeration(n.class(name), Scalar::Int));
    check(ROOT.variable("plain"), "plain");
    check(n.variable("x"), "_ZN1n1xE");
    check(n.class("A").variable("count"), "_ZN1n1A5countE");
    check(ROOT.class("V").of(&[Of(a), Value(INT, 2)]).variable("z"), "_ZN1VIN1n1AELi2EE1zE");
    check(ROOT.variable("vt").of(&[Of(a)]), "_Z2vtIN1n1AEE");
    check(n.function("g", VOID, &[e, f, pointer(e, Generic)]), "_ZN1n1gENS_1EENS_1FEPU3AS4S0_");
    check(n.child(PathSegment::Namespace(None)).function("h", VOID, &[a]), "_ZN1n12_GLOBAL__N_11hENS_1AE");
    check(std.function("f", VOID, &[s, s]), "_ZSt1fSt1SS_");
    check(std.space("q").function("f", VOID, &[s]), "_ZNSt1q1fESt1S");
    check(v.method("m", VOID, &[v.ty()]), "_ZNU3AS4St1VIiE1mES0_");
    check(std.function("t", VOID, &[parameter(0)]).template(&[VOID]).of(&[Of(s)]), "_ZSt1tISt1SEvT_");
}

#[test]
fn members_and_operators() {
    let n = ROOT.space("n");
    let (class, a) = (n.class("A"), n.class("A").ty());
    let (none, cv) = (Qualifiers::empty(), Qualifiers::CONST | Qualifiers::VOLATILE);
    let reference = |ty: Type| Type::reference(ty.in_space(Generic), Lvalue);
    check(
        class.method(&sym::CONSTRUCTOR.text(), VOID, &[reference(constant(a))]),
        "_ZNU3AS41n1AC2ERU3AS4KS0_",
    );
    check(class.method(&sym::DESTRUCTOR.text(), VOID, &[]), "_ZNU3AS41n1AD2Ev");
    check(class.function("v", VOID, &[]).on(Local, cv, Some(Lvalue)), "_ZNU3AS3VKR1n1A1vEv");
    check(class.function("r", VOID, &[]).on(Generic, none, Some(Rvalue)), "_ZNU3AS4O1n1A1rEv");
    check(class.function("p", VOID, &[]).on(Private, none, None), "_ZN1n1A1pEv");
    check(class.function("s", VOID, &[pointer(a, Generic), reference(a)]), "_ZNU3AS41n1A1sEPU3AS4S0_RS1_");
    check(class.class("B").method("f", VOID, &[a, class.class("B").ty()]), "_ZNU3AS41n1A1B1fES0_S1_");
    check(class.method("operator-", a, &[]), "_ZNU3AS41n1AngEv");
    check(class.method("operator+", a, &[a]).on(Generic, Qualifiers::CONST, None), "_ZNU3AS4K1n1AplES0_");
    check(class.method("operator++", a, &[INT]), "_ZNU3AS41n1AppEi");
    check(n.function("operator*", a, &[a]), "_ZN1ndeENS_1AE");
    check(n.function("operator*", a, &[a, a]), "_ZN1nmlENS_1AES0_");
    check(ROOT.function("operator new", VOID, &[Type::ULONG, pointer(VOID, Generic)]), "_ZnwmPU3AS4v");
    check(ROOT.function("operator\"\"_x", INT, &[Type::ULONG.twin()]), "_Zli2_xy");
    let constructor = class.method(&sym::CONSTRUCTOR.text(), VOID, &[parameter(0); 2]);
    check(constructor.template(&[VOID]).of(&[Of(INT)]), "_ZNU3AS41n1AC2IiEET_S2_");
    let conversion = class.method(&sym::CONVERSION.text(), Type::pointer(parameter(0)), &[]);
    check(
        conversion.template(&[VOID]).of(&[Of(Type::FLOAT.in_space(Generic))]),
        "_ZNU3AS41n1AcvPT_IU3AS4fEEv",
    );
}

#[test]
fn types() {
    use Scalar::*;
    let (plain, twin, null) = (Type::scalar, |scalar| Type::scalar(scalar).twin(), Type::null_pointer(ULong));
    let scalars =
        [twin(Char), plain(Char), plain(UChar), twin(UShort), twin(Int), twin(UInt), twin(Long), twin(ULong)];
    check(
        ROOT.function("tw", VOID, &[&scalars[..], &[null, null, plain(Short), Type::BOOL]].concat()),
        "_Z2twachDswDixyDnDnsb",
    );
    let (a, float4) = (ROOT.space("n").class("A").ty(), Type::vector(Float, 4));
    let parameters = [
        pointer(INT, Private),
        Type::reference(INT.in_space(Private), Lvalue),
        pointer(INT, Private),
        pointer(constant(INT), Private),
        pointer(INT, Generic),
        float4,
        float4,
        pointer(float4, Global),
        Type::reference(Type::array(INT, Some(3)).in_space(Generic), Lvalue),
        pointer(Type::array(constant(INT), Some(3)), Global),
        pointer(a, Private),
        pointer(a, Private),
    ];
    check(
        ROOT.function("ps", VOID, &parameters),
        "_Z2psPiRS_S0_PKiPU3AS4iDv4_fS6_PU3AS1S6_RA3_S4_PA3_U3AS1KiPN1n1AESH_",
    );
    let signature = Signature {
        result: VOID,
        parameters: [float4, pointer(float4, Global)].into(),
        variadic: false,
        is_noexcept: false,
        object: Default::default(),
    };
    assert_eq!(overloadable_name(Symbol::intern("f"), Type::function(signature)).text(), "_Z1fDv4_fPU3AS1S_");
}

#[test]
fn templates() {
    let (t, u, one, two) = (parameter(0), parameter(1), Value(INT, 1), Value(INT, 2));
    let (a, v) = (ROOT.space("n").class("A").ty(), ROOT.class("V"));
    let template = |name, result, parameters: &[Type], kinds: &[Type], arguments: &[TemplateArgument]| {
        ROOT.function(name, result, parameters).template(kinds).of(arguments)
    };
    let expansion = |pattern| Type::pattern(Pattern::Expansion(pattern));
    let lvalue = |ty| Type::reference(ty, Lvalue);
    check(template("id", t, &[t], &[VOID], &[Of(pointer(INT, Private))]), "_Z2idIPiET_S2_");
    let forms =
        [Type::pointer(t), lvalue(t), lvalue(constant(t)), Type::reference(t, Rvalue), pointer(t, Global)];
    check(template("pt", VOID, &forms, &[VOID], &[Of(INT)]), "_Z2ptIiEvPT_RS0_RKS0_OS0_PU3AS1S0_");
    check(template("pk", VOID, &[expansion(t)], &[VOID], &[pack(&[])]), "_Z2pkIJEEvDpT_");
    check(
        template("pk", VOID, &[expansion(t)], &[VOID], &[pack(&[Of(INT), Of(a), Of(a)])]),
        "_Z2pkIJiN1n1AES1_EEvDpT_",
    );
    let f = Type::enumeration(ROOT.space("n").class("F"), Scalar::Char);
    let values = [Value(INT, -3i64 as u64), Value(Type::BOOL, 1), Value(f, u64::MAX), Value(Type::LONG, 5)];
    check(
        template("val", VOID, &[], &[INT, Type::BOOL, f, Type::LONG], &values),
        "_Z3valILin3ELb1ELN1n1FEn1ELl5EEvv",
    );
    let member = v.of(&[Of(a), two]).method("c", t, &[instance(v, &[Of(t), two]), a, t]);
    check(member.template(&[VOID]).of(&[Of(INT)]), "_ZNU3AS41VIN1n1AELi2EE1cIiEET_S_IS4_Li2EES1_S4_");
    let array = lvalue(Type::pattern(Pattern::Array { element: t, length: u }));
    let forms = [instance(v, &[Of(t), Of(u)]), instance(v, &[Of(t), two]), v.of(&[Of(INT), two]).ty(), array];
    check(
        template("vv", VOID, &forms, &[VOID, INT], &[Of(INT), Value(INT, 3)]),
        "_Z2vvIiLi3EEv1VIT_XT0_EES0_IS1_Li2EES0_IiLi2EERAT0__S1_",
    );
    let applied = Type::pattern(Pattern::Applied(t, [Of(u), one].into_iter().collect()));
    check(
        template("tt", VOID, &[applied; 2], &[VOID; 2], &[Template(v), Of(INT)]),
        "_Z2ttI1ViEvT_IT0_Li1EES3_",
    );
    let b = Type::pattern(Pattern::Member(t, Symbol::intern("B")));
    check(template("mem", b, &[t, b], &[VOID], &[Of(a)]), "_Z3memIN1n1AEENT_1BES2_S3_");
    let auto = Type::pattern(Pattern::Auto);
    check(template("au", auto, &[t], &[VOID], &[Of(INT)]), "_Z2auIiEDaT_");
    check(template("an", VOID, &[], &[auto], &[one]), "_Z2anITnDaLi1EEvv");
    check(template("tn", VOID, &[], &[VOID, t], &[Of(INT), one]), "_Z2tnIiTnT_Li1EEvv");
    let null = Type::null_pointer(Scalar::ULong);
    check(template("np", VOID, &[], &[null], &[Value(null, 0)]), "_Z2npILDn0EEvv");
    let q = instance(ROOT.class("Q"), &[pack(&[Of(expansion(t))])]);
    check(template("qq", VOID, &[q], &[INT], &[pack(&[one, two])]), "_Z2qqIJLi1ELi2EEEv1QIJXspT_EEE");
}

fn closure() -> PathSegment {
    PathSegment::Closure(ROOT.function("f", VOID, &[]).function_name().ty)
}

#[test]
fn local_and_unnamed_classes() {
    let id = |class: Path| {
        ROOT.function("id", parameter(0), &[parameter(0)]).template(&[VOID]).of(&[Of(class.ty())])
    };
    let local = ROOT.function("loc", VOID, &[INT]).local(0).class("L");
    check(local.method("m", VOID, &[]), "_ZZ3lociENU3AS41L1mEv");
    check(id(local), "_Z2idIZ3lociE1LET_S1_");
    check(
        id(ROOT.class("O").child(PathSegment::Type(RecordKind::Struct, RecordName::Ordinal(1)))),
        "_Z2idIN1OUt0_EET_S2_",
    );
    let edited = local.parent().parent().child(PathSegment::Local { tokens: 8, ordinal: 0 }).class("L");
    assert_eq!(type_name(edited), type_name(local));
}

#[test]
fn different_paths_have_different_names() {
    let t = parameter(0);
    let unknown = |spelling| Type::pattern(Pattern::Unknown(spelling));
    let mut owners = vec![ROOT.variable("f"), ROOT.function("f", VOID, &[])];
    for form in [t, Type::pointer(t), pointer(t, Private), unknown(1), unknown(2)] {
        let function = ROOT.function("f", VOID, &[form]);
        for kind in [VOID, INT, unknown(1), unknown(2)] {
            let template = function.template(&[VOID, kind]);
            owners
                .extend([INT, INT.in_space(Private), INT.twin()].map(|ty| template.of(&[Of(ty), pack(&[])])));
            owners.push(template);
        }
    }
    let name = Symbol::intern("L");
    let kinds = [
        closure(),
        PathSegment::Type(RecordKind::Struct, RecordName::Tag(name)),
        PathSegment::Type(RecordKind::Struct, RecordName::Ordinal(0)),
    ];
    let (mut functions, mut classes) = (FxHashSet::default(), FxHashSet::default());
    for owner in owners {
        assert!(functions.insert(linkage_name(owner)), "{}", linkage_name(owner));
        for ordinal in [0, 1, 2, 10, 11, 12] {
            for class in kinds.map(|kind| owner.local(ordinal).child(kind)) {
                assert!(classes.insert(type_name(class)), "{}", type_name(class));
                assert!(functions.insert(linkage_name(class.method("operator()", VOID, &[]))), "{class}");
            }
        }
    }
    let untagged = ROOT.child(PathSegment::Type(RecordKind::Struct, RecordName::Declarator(name)));
    assert_ne!(type_name(untagged), type_name(ROOT.class("L")));
}

#[test]
fn names_grow_with_the_number_of_distinct_types() {
    const DEPTH: usize = 10_000;
    let pair = ROOT.class("P");
    let doubled = (0..DEPTH).fold(ROOT.class("A"), |inner, _| pair.of(&[Of(inner.ty()); 2]));
    assert!(type_name(doubled).text().len() < 12 * DEPTH);
    let maker = ROOT.function("f", VOID, &[]).template(&[VOID; 2]);
    let closures =
        (0..DEPTH).fold(doubled, |inner, _| maker.of(&[Of(inner.ty()); 2]).local(0).child(closure()));
    assert!(type_name(closures).text().len() < 40 * DEPTH);
}
