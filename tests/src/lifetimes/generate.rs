//! Fills in the forms at random.

use fastrand::Rng;

use super::forms::{self, Forms};

const STATEMENTS_OF_A_SEED: usize = 6;
const DEPTH: u32 = 5;

/// What a part of a program may use.
#[derive(Clone, Default)]
struct Scope {
    variables: Vec<String>,
    /// With those that a lambda must not copy, which may still be measured or hidden.
    visible_variables: Vec<String>,
    counters: Vec<String>,
    constants: Vec<String>,
    /// Statements that lead out of here.
    jumps: Vec<String>,
    is_unevaluated: bool,
    is_in_generic_lambda: bool,
    depth: u32,
}

impl Scope {
    fn declare(&mut self, kind: &str, name: String) {
        match kind {
            "counter" => self.counters.push(name),
            "constant" => self.constants.push(name),
            _ => {
                self.visible_variables.push(name.clone());
                self.variables.push(name);
            }
        }
    }

    fn with_jumps(&self, jumps: &[&str]) -> Self {
        let mut scope = self.clone();
        scope.jumps.extend(jumps.iter().map(|&jump| jump.into()));
        scope
    }
}

struct Generator {
    random: Rng,
    is_for_clang: bool,
    last_id: u32,
}

/// A class whose `run` is the seed's statements. Every other one is a template.
pub fn class(seed: u64, is_for_clang: bool) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), is_for_clang, last_id: 100 };
    let mut scope = Scope { depth: DEPTH, jumps: vec!["return n($id)".into()], ..Scope::default() };
    for (kind, name) in [("variable", "a"), ("variable", "b"), ("counter", "k"), ("constant", "c")] {
        scope.declare(kind, name.into());
    }
    let body = generator.statements(STATEMENTS_OF_A_SEED, &scope);
    let method = format!("uint run() {{\nT a(1), b(2); uint k = 3; const uint c = 4;\n{body}return k;\n}}");
    match seed % 2 {
        0 => format!("struct Seed{seed} : Seed {{ {method} }};\n"),
        _ => format!(
            "template <int> struct Of{seed} : Seed {{ {method} }};\nusing Seed{seed} = Of{seed}<0>;\n"
        ),
    }
}

impl Generator {
    fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn form(&mut self, forms: Forms, scope: &Scope) -> &'static str {
        let form = self.pick(forms);
        let is_excluded = scope.depth == 0
            || (scope.is_unevaluated && (form.contains("({") || form.contains("$lambda")))
            || (scope.jumps.is_empty() && form.contains("$jump"))
            || (!self.is_for_clang && form.starts_with(forms::ONLY_CLANG))
            || (!self.is_for_clang && scope.is_in_generic_lambda && forms::OVERCAPTURED.contains(&form));
        if is_excluded { forms[0] } else { form }
    }

    fn expression(&mut self, forms: Forms, scope: &Scope) -> String {
        let form = self.form(forms, scope);
        self.fill(form, &mut scope.clone())
    }

    fn statements(&mut self, count: usize, outer: &Scope) -> String {
        let mut scope = outer.clone();
        let statement = |_| {
            let (form, mut inner) = (self.form(forms::STATEMENT, &scope), scope.clone());
            let text = self.fill(form, &mut inner);
            if form.ends_with(';') {
                scope = inner;
            }
            text + "\n"
        };
        (0..count).map(statement).collect()
    }

    fn block(&mut self, scope: &Scope) -> String {
        let count = self.random.usize(1..=2);
        self.statements(count, scope)
    }

    /// What the form declares joins the scope once its initializer is over.
    fn fill(&mut self, form: &str, scope: &mut Scope) -> String {
        let (own, mut declared) = (self.new_id(), None);
        let mut pieces = form.split('$');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let end = piece.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(piece.len());
            let (part, rest) = piece.split_at(end);
            text += &match part.split_once('_') {
                Some(("new", kind)) => declared.insert((kind, format!("{kind}{own}"))).1.clone(),
                Some(("hiding", kind)) => {
                    declared.insert((kind, self.pick(&scope.visible_variables))).1.clone()
                }
                _ => self.part(part, own, &Scope { depth: scope.depth.saturating_sub(1), ..scope.clone() }),
            };
            text += rest;
            if let Some((kind, name)) =
                declared.take_if(|_| rest.contains([';', ']']) || rest.contains(") {"))
            {
                scope.declare(kind, name);
            }
        }
        text
    }

    fn part(&mut self, part: &str, own: u32, scope: &Scope) -> String {
        match part {
            "id" => format!("{}u", self.new_id()),
            "own" => own.to_string(),
            "variable" => self.pick(&scope.variables),
            "counter" => self.pick(&scope.counters),
            "constant" => self.pick(&scope.constants),
            "integer" => self.expression(forms::INTEGER, scope),
            "condition" => self.expression(forms::CONDITION, scope),
            // Choosing a category takes no depth.
            "object" if scope.depth > 0 => {
                self.expression(forms::OBJECT, &Scope { depth: scope.depth + 1, ..scope.clone() })
            }
            "object" | "prvalue" => self.expression(forms::PRVALUE, scope),
            "lvalue" => self.expression(forms::LVALUE, scope),
            "xvalue" => self.expression(forms::XVALUE, scope),
            "unevaluated" => {
                let (variables, part) = (scope.visible_variables.clone(), self.pick(&["integer", "object"]));
                self.part(part, own, &Scope { variables, is_unevaluated: true, ..scope.clone() })
            }
            "lambda" => self.lambda(scope),
            "jump" => {
                let jump = self.pick(&scope.jumps);
                self.fill(&jump, &mut scope.clone())
            }
            "statements" => self.block(scope),
            "loop_body" => self.block(&scope.with_jumps(&["break", "continue"])),
            "case" => self.block(&scope.with_jumps(&["break"])),
            "before_label" => self.block(&scope.with_jumps(&[&format!("goto label{own}")])),
            _ => match part.split_once('_') {
                Some(("inner", part)) if self.is_for_clang => self.part(part, own, scope),
                Some(("inner" | "sealed", part)) => {
                    self.part(part, own, &Scope { jumps: Vec::new(), ..scope.clone() })
                }
                _ => unreachable!("no form has the part `{part}`"),
            },
        }
    }

    fn lambda(&mut self, outer: &Scope) -> String {
        let ((captures, copies), mut scope) = (self.pick(forms::CAPTURES), outer.clone());
        let captures = self.fill(captures, &mut scope);
        if copies {
            scope.variables = vec![self.pick(&scope.variables)];
        }
        let (ty, parameter) = (self.pick(&["uint", "auto"]), format!("parameter{}", self.new_id()));
        scope.is_in_generic_lambda |= ty == "auto";
        scope.jumps = vec!["return n($id)".into()];
        scope.declare("counter", parameter.clone());
        let (statements, result) = (self.block(&scope), self.part("integer", 0, &scope));
        format!("{captures}({ty} {parameter}) mutable {{ {statements} return n({result}); }}")
    }
}
