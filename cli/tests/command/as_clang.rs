//! A command line means what it means to clang. Each listing here is what clang 22 gives for `spirv64`.

use crate::support::{Project, Run, kernel};

const LANGUAGE: &str = "#ifdef __cplusplus\nCPP\n#elif defined __OPENCL_C_VERSION__\nCL\n#else\nC\n#endif\n";

/// Each of three folders has an `n.h`, which gives the folder's name and includes the next.
fn project() -> Project {
    let project = Project::new(&[
        ("x.cl", LANGUAGE),
        ("y.c", LANGUAGE),
        ("v.cl", "X"),
        ("n.cl", "#include <n.h>"),
        ("n.clcpp", "#include <n.h>"),
        ("q.cl", "#include \"n.h\""),
        ("s.c", "#include <iso646.h>\nand"),
        ("a/iso646.h", "#define and mine"),
    ]);
    for name in ["a", "b", "c"] {
        let text = format!("{name}\n#if __has_include_next(<n.h>)\n#include_next <n.h>\n#endif\n");
        project.write(&format!("{name}/n.h"), text);
    }
    project.link("also-a", "a");
    project
}

/// A line may begin with variables of the environment.
#[track_caller]
fn lists(project: &Project, cases: &[(&str, &str)]) {
    for (line, expected) in cases {
        let (variables, options) = line.split_once("; ").unwrap_or(("", line));
        let mut command = project.command(&format!("-E -P {options}"));
        command.envs(variables.split(' ').filter_map(|variable| variable.split_once('=')));
        let listing = String::from_utf8(Run::of(&mut command).succeeds().stdout).unwrap();
        assert_eq!(Vec::from_iter(listing.split_whitespace()).join(" "), *expected, "{line}");
    }
}

#[test]
fn a_language_is_that_of_the_inputs_after_it() {
    let project = project();
    lists(
        &project,
        &[
            ("-x clcpp x.cl -x none", "CPP"),
            ("x.cl -x clcpp y.c x.cl -x none y.c -xcl y.c --language=c x.cl", "CL CPP CPP C CL C"),
            ("x.cl -x clcpp", "CL"),
        ],
    );
    project.run("-E x.cl -x clcpp").says("`-x clcpp` after the last input has no effect");

    project.write("main.txt", format!("extern \"C\" int f(void);\n{}", kernel("k", "f()")));
    project.write("f.txt", "int f(void) { int global = 1; return global; }");
    project.run("-x clcpp main.txt -x c f.txt").succeeds();
    project.run("--mode=spir-v --source=main.txt --output=out.spv -- -x clcpp").succeeds();
    project.run("check main.txt -c -x clcpp").succeeds();
}

#[test]
fn wrapped_options_are_read_after_the_others() {
    lists(
        &project(),
        &[
            ("-Wp,-DX=5 v.cl", "5"),
            ("-Wp,-D,X=5,-UY -UX v.cl", "5"),
            ("-DX=5 -Xpreprocessor -UX -DX=5 v.cl", "X"),
            ("-Xclang -D -Xclang X=4 -Wp,-UX v.cl", "4"),
            ("-Wp,-Ia -Ib n.cl", "b a"),
            ("-Xclang -include -Xclang x.cl -include v.cl -DX=1 v.cl", "1 CL 1"),
            ("-cl-std=CL3.0 -Wp,-cl-std=CL2.0 -DX=__OPENCL_C_VERSION__ v.cl", "300"),
            ("-cl-std=CL2.0 -std=CL1.1 -DX=__OPENCL_C_VERSION__ v.cl", "200"),
        ],
    );
}

#[test]
fn a_folder_that_is_named_twice_is_searched_once() {
    lists(
        &project(),
        &[
            ("-Ia -Ia -Ib n.cl", "a b"),
            ("-Ia -Ialso-a -I./b/../a/ -Ib n.cl", "a b"),
            ("-Ia -Ib -isystem a n.cl", "b a"),
            ("-Ia -Ib -idirafter also-a n.cl", "b a"),
            ("-idirafter a -isystem b -isystem a -isystem b n.cl", "b a"),
            ("-iquote a -iquote a -Ia -Ib q.cl", "a a b"),
            ("-idirafter a s.c", "&&"),
            ("-isystem a s.c", "mine"),
            ("-nostdinc -idirafter a s.c", "mine"),
        ],
    );
}

#[test]
fn the_environment_adds_folders() {
    lists(
        &project(),
        &[
            ("CPATH=c; -isystem b -Ia n.cl", "a c b"),
            ("CPATH=c:a; -Wp,-Ib n.cl", "b c a"),
            ("CPATH=b:; -DX=1 -include v.cl n.cl", "1 b"),
            ("C_INCLUDE_PATH=c CPLUS_INCLUDE_PATH=b; -idirafter a n.cl n.clcpp", "c a b a"),
            ("C_INCLUDE_PATH=a; -Ia -isystem b n.cl", "b a"),
            ("C_INCLUDE_PATH=a CPLUS_INCLUDE_PATH=b; -cl-std=clc++ n.cl", "b"),
        ],
    );
}

#[test]
fn a_project_and_its_cache_follow_the_environment() {
    let source = kernel("k", "\n#include <v.h>\n");
    let project = Project::new(&[("a.cl", &source), ("one/v.h", "1"), ("two/v.h", "2"), ("v.h", "3")]);
    for (variable, folders, value) in
        [("CPATH", "one", "1"), ("CPATH", ":two", "3"), ("C_INCLUDE_PATH", "two", "2")]
    {
        Run::of(project.command("build").env(variable, folders)).succeeds();
        assert_eq!(project.read("spvc-out/a.spv"), Project::module_of(&kernel("k", value)));
    }
    Run::of(project.command("build").env("CPATH", "")).ends_with(1);
}

#[test]
fn the_watcher_follows_a_link_that_stops_repeating_a_folder() {
    let project = Project::new(&[
        ("src/a.cl", &kernel("k", "\n#include <v.h>\n")),
        ("one/v.h", "#if __has_include_next(<v.h>)\n#include_next <v.h>\n#else\n1\n#endif"),
        ("two/v.h", "2"),
    ]);
    project.link("link", "one");
    let watcher = project.watch("src -Ione -Ilink");
    watcher.writes(&["a.spv"]);
    project.link("link", "two");
    watcher.reaches(|| project.read("spvc-out/a.spv") == Project::module_of(&kernel("k", "2")));
}

#[test]
fn options_that_change_no_code_still_set_their_macros() {
    let names = "OPTIMIZE OPTIMIZE_SIZE NO_INLINE FAST_MATH FAST_RELAXED_MATH".split(' ');
    let source: String = names.map(|name| format!("#ifdef __{name}__\n{name}\n#endif\n")).collect();
    let project = Project::new(&[("m.cl", &source), ("m.c", &source), ("strict.c", "__STRICT_ANSI__")]);
    lists(
        &project,
        &[
            ("-Werror m.cl m.c", "OPTIMIZE NO_INLINE"),
            ("-Werror -O2 -O0 m.cl m.c", "NO_INLINE NO_INLINE"),
            ("-Werror -Os m.cl m.c", "OPTIMIZE OPTIMIZE_SIZE OPTIMIZE OPTIMIZE_SIZE"),
            ("-cl-opt-disable m.cl", "NO_INLINE"),
            ("-O2 -U__OPTIMIZE__ -ffast-math m.cl", "FAST_MATH"),
            ("-cl-fast-relaxed-math -ffast-math m.cl", "OPTIMIZE FAST_MATH FAST_RELAXED_MATH"),
            ("-std=c11 strict.c", "1"),
            ("-std=c11 -std=gnu11 strict.c", "__STRICT_ANSI__"),
        ],
    );
}

#[test]
fn a_system_header_gives_no_warnings_but_those_it_asks_for() {
    let header = "#define A 1\n#define A 2\nint f(int x) { x + 1; return x; }\n";
    let source = format!("#include <outer.h>\n{}", kernel("k", "f(1)"));
    let project =
        Project::new(&[("a.cl", &source), ("system/outer.h", "#include <h.h>"), ("own/h.h", header)]);
    project.run("-Werror -Wall -Iown -Isystem a.cl").ends_with(1).says("h.h:2:").says("h.h:3:");
    assert_eq!(project.run("-Werror -Wall -Iown -isystem system a.cl").succeeds().stderr, "");
    project.write("own/h.h", "#warning old\nint f(int x) { return nowhere; }");
    project.run("-Iown -isystem system a.cl").ends_with(1).says("#warning old").says("`nowhere`");
}

#[test]
fn a_rule_names_the_device_and_may_leave_out_system_headers() {
    let project = project();
    project.write("device", "CL_DEVICE_EXTENSIONS=cl_khr_fp64\n");
    project.write("both.cl", "#include <n.h>\n#include \"c/n.h\"");
    let files = |rule: Vec<u8>| {
        Vec::from_iter(String::from_utf8(rule).unwrap().split_whitespace().skip(1))
            .join(" ")
            .replace("\\ ", "")
    };
    for (line, expected) in [
        ("-M -Ia -isystem b n.cl", "n.cl a/n.h b/n.h"),
        ("-MM -Ia -isystem b n.cl", "n.cl a/n.h"),
        ("-MM -M -Ia -idirafter a n.cl", "n.cl"),
        ("-MM -isystem ./c both.cl", "both.cl ./c/n.h"),
        ("-M -MP --device-info device v.cl", "v.cl device device:"),
    ] {
        assert_eq!(files(project.run(line).succeeds().stdout), expected, "{line}");
    }
    project.run("-E -Wp,-MMD,rule -Ia -isystem b n.cl").succeeds();
    assert_eq!(files(project.read("rule")), "n.cl a/n.h");
    let source = std::fs::File::open(project.path("n.cl")).unwrap();
    assert_eq!(files(Run::of(project.command("-M -MP -Ia -").stdin(source)).stdout), "a/n.h a/n.h:");
}

#[test]
fn an_option_for_another_linker_is_not_dropped() {
    let project = Project::new(&[("a.cl", &kernel("k", "1"))]);
    project.run("-Wl,--create-library a.cl").ends_with(1).says("no other linker");
}
