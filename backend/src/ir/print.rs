//! The IR as text, for people and for snapshot tests. Types and scalar constants are written in place.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;
use spirv::{Op, OpenclStd100Op};

use super::{Annotation, Content, Definition, Home, Identity, Operand, Type, TypeId, Value};

struct Printer<'a> {
    definition: &'a Definition,
    numbers: FxHashMap<Value, usize>,
    annotations: FxHashMap<Value, Vec<Annotation>>,
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer { definition: self, numbers: <_>::default(), annotations: <_>::default() };
        let declarations: Vec<Value> =
            self.declarations.iter().copied().filter(|&value| printer.has_own_line(value)).collect();
        let code = self.function().into_iter().flat_map(|function| function.values());
        let results = code.filter(|&value| self.instructions[value].ty.is_some());
        printer.numbers = declarations.iter().copied().chain(results).zip(0..).collect();
        for &annotation in &self.annotations {
            printer.annotations.entry(annotation.target).or_default().push(annotation);
        }

        let lines = |f: &mut fmt::Formatter, values: &[Value]| {
            values.iter().try_for_each(|&value| writeln!(f, "  {}", printer.line(value)))
        };
        match &self.content {
            Content::Variable(variable) => {
                writeln!(f, "variable {} = {}", self.name, printer.value(*variable))?;
                lines(f, &declarations)
            }
            Content::Types => lines(f, &declarations),
            Content::Function(function) => {
                let kind = if function.kernel.is_some() { "kernel" } else { "function" };
                writeln!(f, "{kind} {} -> {}", self.name, printer.ty(function.result))?;
                [&declarations, &function.parameters, &function.locals]
                    .iter()
                    .try_for_each(|part| lines(f, part))?;
                function.blocks().enumerate().try_for_each(|(number, block)| {
                    writeln!(f, "b{number}:")?;
                    lines(f, block)
                })
            }
        }
    }
}

impl Printer<'_> {
    fn has_own_line(&self, value: Value) -> bool {
        let instruction = &self.definition.instructions[value];
        instruction.home == Home::Static
            || matches!(
                instruction.op,
                Op::TypeStruct
                    | Op::ConstantComposite
                    | Op::ConstantSampler
                    | Op::SpecConstantComposite
                    | Op::SpecConstantOp
            )
    }

    fn line(&self, value: Value) -> String {
        let instructions = &self.definition.instructions;
        let instruction = &instructions[value];
        let mut line = self.numbers.get(&value).map(|number| format!("%{number} = ")).unwrap_or_default();
        let mut operands = instructions.operands(value);
        match (instruction.op, operands) {
            (Op::ExtInst, [_, Operand::Literal(number), arguments @ ..]) => {
                _ = write!(line, "{:?}", OpenclStd100Op::from_u32(*number).expect("made from this enum"));
                operands = arguments;
            }
            (op, _) => _ = write!(line, "{op:?}"),
        }
        line.extend(instruction.ty.map(|ty| format!(" <{}>", self.ty(ty))));
        for operand in operands {
            _ = match *operand {
                Operand::Value(value) => write!(line, " {}", self.value(value)),
                Operand::Literal(word) => write!(line, " #{word}"),
                Operand::Block(block) => write!(line, " b{}", block.0),
            };
        }
        if let Some(Identity::Struct { name, packed }) = self.definition.identity(value) {
            _ = write!(line, " \"{name}\"{}", if *packed { " [CPacked]" } else { "" });
        }
        for annotation in self.annotations.get(&value).into_iter().flatten() {
            let literal = annotation.literal.map(|word| format!(" {word}")).unwrap_or_default();
            _ = write!(line, " [{:?}{literal}]", annotation.decoration);
        }
        line
    }

    fn value(&self, value: Value) -> String {
        let instructions = &self.definition.instructions;
        if let Some(number) = self.numbers.get(&value) {
            return format!("%{number}");
        }
        match (self.definition.identity(value), instructions[value].op) {
            (Some(Identity::Symbol(name, _) | Identity::IncompleteStruct(name)), _) => format!("@{name}"),
            (Some(Identity::Builtin(builtin)), _) => format!("@{builtin:?}"),
            (_, Op::Undef) => "undef".into(),
            (_, Op::ConstantNull) => "null".into(),
            _ => match instructions.bits(value) {
                None => self.ty(TypeId(value)),
                Some(bits) => match instructions.describe(instructions.type_of(value)) {
                    Type::Bool => (bits != 0).to_string(),
                    Type::Float(16) => format!("{bits:#06x}"),
                    Type::Float(32) => format!("{:?}", f32::from_bits(bits as u32)),
                    Type::Float(_) => format!("{:?}", f64::from_bits(bits)),
                    _ => bits.to_string(),
                },
            },
        }
    }

    fn ty(&self, ty: TypeId) -> String {
        match self.definition.instructions.describe(ty) {
            Type::Void => "void".into(),
            Type::Bool => "bool".into(),
            Type::Int(bits) => format!("i{bits}"),
            Type::Float(bits) => format!("f{bits}"),
            Type::Vector(element, lanes) => format!("{}x{lanes}", self.ty(element)),
            Type::Array(element, length) => format!("[{}; {}]", self.ty(element), self.value(length)),
            Type::Pointer(class, pointee) => format!("*{class:?} {}", self.ty(pointee)),
            Type::Image(image) => format!("image {:?} {:?}", image.dimensions, image.access),
            Type::Pipe(access) => format!("pipe {access:?}"),
            Type::SampledImage(image) => format!("sampled {}", self.ty(image)),
            Type::Other(Op::TypeStruct | Op::TypeOpaque) => self.value(ty.0),
            Type::Other(op) => format!("{op:?}"),
        }
    }
}
