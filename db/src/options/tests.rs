//! The spellings of options, what they imply, and their errors.

use spvc_frontend::dialect::{CodeOptions, Target};

use super::*;

fn parse(line: &str) -> Options {
    Options::parse(line.split_whitespace()).unwrap()
}

#[test]
fn spellings_of_one_option_agree() {
    for spellings in [
        &["-DA=1", "-D A=1", "--define-macro=A=1", "--define-macro A=1"][..],
        &["-UA", "-U A"],
        &["-Idir", "-I dir", "--include-directory=dir"],
        &["-include a.h", "-includea.h", "--include=a.h"],
        &["-cl-std=CL2.0", "-cl-std=cl2.0", "-std=CL2.0", "--std=cl2.0"],
        &["-target spirv32", "--target=spirv32", "-target spirv32-unknown-unknown"],
    ] {
        for spelling in spellings {
            assert_ne!(parse(spelling), Options::default(), "{spelling}");
            assert_eq!(parse(spelling), parse(spellings[0]), "{spelling}");
        }
    }
    assert_eq!(
        parse("-target spirv32").for_source(Path::new("k.cl"), Path::to_owned).dialect.target,
        Target::Spirv32
    );
}

#[test]
fn options_and_extensions_choose_the_language() {
    for (line, path, expected) in [
        ("", "k.clcpp", (Language::Cpp, Version::Cl20)),
        ("-cl-std=CL3.0", "k.clcpp", (Language::Cpp, Version::Cl20)),
        ("-cl-std=clc++2021", "k.clcpp", (Language::Cpp, Version::Cl30)),
        ("-cl-std=CLC++", "k.cl", (Language::Cpp, Version::Cl20)),
        ("-cl-std=clc++1.0", "k.cl", (Language::Cpp, Version::Cl20)),
        ("-cl-std=clc++ -cl-std=CL1.1", "k.cl", (Language::OpenCl, Version::Cl11)),
        ("-x clcpp", "k.c", (Language::Cpp, Version::Cl20)),
        ("-x cl", "k.clcpp", (Language::OpenCl, Version::Cl12)),
        ("-cl-std=clc++", "k.c", (Language::C(Standard::C17), Version::Cl12)),
    ] {
        let dialect = parse(line).for_source(Path::new(path), Path::to_owned).dialect;
        assert_eq!((dialect.language, dialect.version), expected, "{line} {path}");
    }
}

#[test]
fn some_options_change_nothing() {
    let line = "-g -g0 -Wno-unused-value -Wunused-value -Werror -Wno-error -fwrapv -fno-wrapv";
    assert_eq!(parse(line), Options::default());
}

#[test]
fn fast_math_implies_the_other_math_options() {
    let implied = "-cl-mad-enable -cl-no-signed-zeros -cl-finite-math-only -cl-unsafe-math-optimizations";
    let expected = parse(implied).dialect.code | CodeOptions::FAST_RELAXED_MATH;
    assert_eq!(parse("-cl-fast-relaxed-math").dialect.code, expected);
}

#[test]
fn the_driver_is_given_what_a_module_cannot_hold() {
    assert!(parse("-cl-std=CL1.2 -DA -cl-mad-enable").driver_options().is_empty());
    let options = parse("-cl-denorms-are-zero -std=cl3.0");
    assert_eq!(options.driver_options(), ["-cl-std=CL3.0", "-cl-denorms-are-zero"]);
    assert_eq!(parse("").driver_options_for(Path::new("k.clcpp")), ["-cl-std=CL2.0"]);
}

#[test]
fn a_vendors_options_go_to_the_driver_with_their_values() {
    let options = parse("-cl-nv-maxrregcount 32 -D A -cl-intel-no-prera-scheduling -cl-nv-opt-level=3");
    assert_eq!(
        options.driver_options(),
        ["-cl-nv-maxrregcount 32", "-cl-intel-no-prera-scheduling", "-cl-nv-opt-level=3"]
    );
    assert_eq!(options.defines(), ["A"]);
    assert!(Options::parse(["-cl-nv-maxrregcount"]).is_err());
    assert!(Options::parse([format!("-cl-intel-{}", "x".repeat(5000))]).is_err());
}

#[test]
fn the_last_mode_of_denormals_holds() {
    assert_eq!(parse("-fdenormal-fp-math-f32=preserve-sign").driver_options(), ["-cl-denorms-are-zero"]);
    assert!(parse("-cl-denorms-are-zero -fdenormal-fp-math=ieee").driver_options().is_empty());
    assert!(parse("-fdenormal-fp-math=positive-zero,ieee").driver_options().is_empty());
    assert!(Options::parse(["-fdenormal-fp-math=fast"]).is_err());
}

#[test]
fn the_last_word_on_a_macro_counts() {
    assert_eq!(parse("-DA=1 -DB -DF(x)=x -UB -DA=2").defines(), ["F(x)=x", "A=2"]);
}

#[test]
fn an_override_replaces_macros_and_is_searched_first() {
    let mut options = parse("-DA=1 -DB -Ifirst -include one.h");
    options.override_with(["-DA=2", "-Isecond", "-include", "two.h"], Path::new("base")).unwrap();
    assert_eq!(options, parse("-DB -DA=2 -Ibase/second -Ifirst -include one.h -include base/two.h"));
}

#[test]
fn wrapped_options_come_after_the_others() {
    let wrapped =
        "-Xclang -include -Xclang c.h -Wp,-DA=1,-I,b -Xpreprocessor -UB -Xclang -D C -UA -Ia -include a.h";
    assert_eq!(parse(wrapped), parse("-UA -Ia -include a.h -DA=1 -Ib -UB -include c.h -DC"));
    assert_eq!(parse("-cl-std=CL2.0 -std=CL1.1"), parse("-cl-std=CL2.0"));
}

#[test]
fn errors_say_what_would_work() {
    for (line, expected) in [
        ("-cl-fast-relaxed-maths", "did you mean `-cl-fast-relaxed-math`?"),
        ("--cl-std=CL2.0", "did you mean `-cl-std=`?"),
        ("-q", "unknown option `-q`;"),
        ("-I", "`-I` needs a value"),
        ("-Xclang -I", "`-I` needs a value"),
        ("-Wp,-q", "unknown option `-q`"),
        ("-I-", "use `-iquote`"),
        ("-D=1", "`-D` needs a macro's name, not `=1`"),
        ("-cl-std=CL9", "unsupported language version `CL9`; use one of CL1.0,"),
        ("-target spirv64-amd-amdhsa", "unsupported target `spirv64-amd-amdhsa`"),
        ("-target spirv64v1.7", "unsupported SPIR-V version `1.7`"),
        ("--reflect=json,java", "use one of json, c, rust"),
        ("-x c++", "unsupported language `c++`"),
    ] {
        let message = Options::parse(line.split(' ')).unwrap_err().to_string();
        assert!(message.contains(expected), "{line}: {message}");
    }
}
