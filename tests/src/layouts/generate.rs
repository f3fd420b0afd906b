//! Random classes, built from earlier ones. Each has a function that reports where its parts lie.

use std::collections::HashSet;

use fastrand::Rng;

const CLASSES_IN_A_SEED: usize = 10;
const PLAIN_TYPES: &[&str] = &[
    "char",
    "char",
    "char",
    "bool",
    "short",
    "int",
    "int",
    "long",
    "float",
    "double",
    "char2",
    "short3",
    "int4",
    "Small",
    "global int *",
    "atomic_int",
];
const BIT_FIELD_TYPES: &[(&str, u32)] =
    &[("bool", 1), ("uchar", 8), ("short", 16), ("int", 32), ("ulong", 64)];
/// `@` is the class. Some of these make it no POD, and others only seem to.
const SPECIAL_MEMBERS: &[&str] = &[
    "@();",
    "@() = default;",
    "@() = delete;",
    "explicit @() = default;",
    "@(int);",
    "template <class T> @(T, T);",
    "@(const @ &);",
    "@(const @ &) = default;",
    "@(@ &&) = delete;",
    "~@();",
    "~@() = default;",
    "private: ~@() = default; public:",
    "@ &operator=(const @ &);",
    "@ &operator=(@);",
    "@ &operator=(const @ &) = default;",
    "@ &operator=(const @ &) = delete;",
    "@ &operator=(@ &&);",
    "@ &operator=(int);",
    "template <class T> @ &operator=(const T &);",
    "private: static const int count = 1; void hidden(); public:",
];

pub const PRELUDE: &str = "#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
enum Small : uchar {};
long take_set_bit(global uchar *memory) {
  long byte = 0;
  while (!memory[byte]) ++byte;
  long bit = 8 * byte + ctz(memory[byte]);
  memory[byte] = 0;
  return bit;
}
";

pub struct Class {
    pub name: String,
    pub text: String,
    /// For each base and each field, whether `report` gives its offset. An ambiguous base, a reference and a
    /// bit-field with no name have no address to take.
    pub reported_bases: Vec<bool>,
    pub reported_fields: Vec<bool>,
    is_union: bool,
    /// Its direct and indirect bases.
    ancestors: HashSet<usize>,
}

/// A data member, and the statement that reports its offset in bits.
struct Member {
    declaration: String,
    report: Option<String>,
}

pub fn classes(seed: u64) -> Vec<Class> {
    let mut generator = Generator { random: Rng::with_seed(seed), classes: Vec::new() };
    for number in 0..CLASSES_IN_A_SEED {
        let class = generator.class(format!("C{seed}_{number}"));
        generator.classes.push(class);
    }
    generator.classes
}

struct Generator {
    random: Rng,
    classes: Vec<Class>,
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    /// Mostly nothing.
    fn layout_attributes(&mut self) -> String {
        let alignment = self.pick(&[1, 2, 4, 8, 32]);
        match self.random.u32(..24) {
            0 | 1 => "__attribute__((packed))".into(),
            2 => format!("__attribute__((aligned({alignment})))"),
            3 => format!("__attribute__((packed, aligned({alignment})))"),
            _ => String::new(),
        }
    }

    fn bases(&mut self) -> Vec<usize> {
        let mut candidates: Vec<usize> =
            (0..self.classes.len()).filter(|&n| !self.classes[n].is_union).collect();
        self.random.shuffle(&mut candidates);
        candidates.truncate(self.pick(&[0, 0, 0, 1, 1, 2, 3]));
        candidates
    }

    fn class(&mut self, name: String) -> Class {
        let is_union = self.one_in(10);
        let bases = if is_union { Vec::new() } else { self.bases() };
        let inherited: HashSet<usize> =
            bases.iter().flat_map(|&n| &self.classes[n].ancestors).copied().collect();
        // The first classes are often empty, for the later ones to overlap.
        let is_bare = self.one_in(self.classes.len() as u32 / 2 + 2);
        let count = if is_bare { 0 } else { self.random.usize(1..=4) };
        let members: Vec<Member> = (0..count).map(|n| self.member(&format!("m{n}"), is_union)).collect();

        let mut body: Vec<String> = members.iter().map(|member| member.declaration.clone()).collect();
        body.push("public:".into());
        if self.one_in(3) {
            body.push(self.pick(SPECIAL_MEMBERS).replace('@', &name));
        }
        body.push("static void report(global long *&out, global uchar *memory) {".into());
        body.push(format!("  auto self = (global {name} *)memory;"));
        body.push(format!("  *out++ = 8 * sizeof({name}), *out++ = 8 * alignof({name});"));
        for &base in bases.iter().filter(|base| !inherited.contains(base)) {
            let address = format!("static_cast<global ::{} *>(self)", self.classes[base].name);
            body.push(format!("  *out++ = (global uchar *){address} - memory;"));
        }
        body.extend(members.iter().filter_map(|member| Some(format!("  {}", member.report.as_ref()?))));
        body.push("}".into());

        let base_names: Vec<&str> = bases.iter().map(|&base| self.classes[base].name.as_str()).collect();
        let base_list =
            if bases.is_empty() { String::new() } else { format!(" : {}", base_names.join(", ")) };
        let key = if is_union { "union" } else { "struct" };
        let mut text = format!(
            "{key} {} {name}{base_list} {{\n  {}\n}};\n",
            self.layout_attributes(),
            body.join("\n  ")
        );
        if self.one_in(10) {
            text = format!("#pragma pack(push, {})\n{text}#pragma pack(pop)\n", self.pick(&[1, 2, 4]));
        }
        Class {
            name,
            text,
            reported_bases: bases.iter().map(|base| !inherited.contains(base)).collect(),
            reported_fields: members.iter().map(|member| member.report.is_some()).collect(),
            is_union,
            ancestors: inherited.into_iter().chain(bases).collect(),
        }
    }

    fn member(&mut self, name: &str, is_in_union: bool) -> Member {
        let attributes = self.layout_attributes();
        let dimension = if self.one_in(6) { format!("[{}]", self.random.u32(1..=3)) } else { String::new() };
        let mut report = Some(format!("*out++ = 8 * ((global uchar *)&self->{name} - memory);"));
        let declaration = match self.random.u32(..20) {
            0..8 if !self.classes.is_empty() => {
                let class = self.random.usize(..self.classes.len());
                let overlap = self.pick(&["", "[[no_unique_address]] "]);
                format!("{overlap}::{} {name}{dimension} {attributes};", self.classes[class].name)
            }
            8..11 => {
                let (ty, most) = self.pick(BIT_FIELD_TYPES);
                report = Some(format!("self->{name} = 1, *out++ = take_set_bit(memory);"));
                format!("{ty} {name} : {} {attributes};", self.random.u32(1..=most))
            }
            11 => {
                let (ty, most) = self.pick(BIT_FIELD_TYPES);
                report = None;
                format!("{ty} : {};", self.pick(&[0, 0, 1, most]))
            }
            12 if !is_in_union && self.one_in(2) => {
                report = None;
                format!("int &{name};")
            }
            13 if !is_in_union => format!("short {name} = 1;"),
            14 => format!(
                "{attributes} {} {{ short {name}; char {name}_rest[3]; }};",
                self.pick(&["union", "struct"])
            ),
            _ => format!("{} {name}{dimension} {attributes};", self.pick(PLAIN_TYPES)),
        };
        let access = if self.one_in(12) { self.pick(&["private: ", "protected: ", "public: "]) } else { "" };
        Member { declaration: format!("{access}{declaration}"), report }
    }
}
