//! The IR as text, for `--emit ir` and for snapshot tests. Nothing reads it back, so it is laid out for people: types
//! and scalar constants are written in place, and values are numbered as they come.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;
use spirv::{Decoration, FunctionControl, FunctionParameterAttribute, Op, OpenclStd100Op};

use super::{
    AddressSpace, Annotation, Content, Definition, Function, Home, Identity, Layout, Operand, Type, TypeId,
    Value,
};

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let printer = Printer::new(self);
        match &self.content {
            Content::Variable(variable) => {
                writeln!(f, "variable {} = {}", self.name, printer.value(*variable))?
            }
            Content::Function(function) => writeln!(f, "{}", printer.heading(function))?,
            Content::Types(_) => writeln!(f, "types")?,
        }
        printer.lines(f, &printer.declarations)?;
        if let Some(function) = self.function() {
            printer.lines(f, &function.parameters)?;
            printer.lines(f, &function.locals)?;
            for (number, block) in function.blocks().enumerate() {
                writeln!(f, "b{number}:")?;
                printer.lines(f, block)?;
            }
        }
        self.errors.iter().try_for_each(|(_, message)| writeln!(f, "  error: {message}"))?;
        self.nested.iter().try_for_each(|nested| write!(f, "{nested}"))
    }
}

impl fmt::Display for AddressSpace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

struct Printer<'a> {
    definition: &'a Definition,
    /// Those that are too long to write in place.
    declarations: Vec<Value>,
    numbers: FxHashMap<Value, usize>,
    /// The names and decorations of each value, as they end its line.
    remarks: FxHashMap<Value, String>,
}

impl<'a> Printer<'a> {
    fn new(definition: &'a Definition) -> Self {
        let instructions = &definition.instructions;
        let has_own_line = |&value: &Value| {
            use Op::*;
            let op = instructions[value].op;
            instructions[value].home == Home::Static
                || matches!(
                    op,
                    TypeStruct | ConstantComposite | ConstantSampler | SpecConstantComposite | SpecConstantOp
                )
        };
        let declarations: Vec<Value> = definition.declarations.iter().copied().filter(has_own_line).collect();
        let code = definition.function().into_iter().flat_map(Function::values);
        let results = code.filter(|&value| instructions[value].ty.is_some());
        let numbers = declarations.iter().copied().chain(results).zip(0..).collect();

        let mut remarks: FxHashMap<Value, String> = FxHashMap::default();
        for (target, name) in &definition.names {
            _ = write!(remarks.entry(*target).or_default(), " {name:?}");
        }
        for annotation in &definition.annotations {
            _ = write!(remarks.entry(annotation.target).or_default(), " [{}]", decoration(annotation));
        }
        Self { definition, declarations, numbers, remarks }
    }

    fn heading(&self, function: &Function) -> String {
        let kind = if function.kernel.is_some() { "kernel" } else { "function" };
        let mut heading = format!("{kind} {} -> {}", self.definition.name, self.ty(function.result));
        for (flag, name) in
            [(FunctionControl::INLINE, "Inline"), (FunctionControl::DONT_INLINE, "DontInline")]
        {
            if function.control.contains(flag) {
                _ = write!(heading, " [{name}]");
            }
        }
        if let Some([x, y, z]) = function.kernel.as_ref().and_then(|kernel| kernel.work_group_size) {
            _ = write!(heading, " [LocalSize {x} {y} {z}]");
        }
        heading
    }

    fn lines(&self, f: &mut fmt::Formatter, values: &[Value]) -> fmt::Result {
        for &value in values {
            f.write_str("  ")?;
            if let Some(number) = self.numbers.get(&value) {
                write!(f, "%{number} = ")?;
            }
            match self.definition.instructions[value].op {
                Op::TypeStruct => self.struct_type(f, TypeId(value))?,
                _ => self.instruction(f, value)?,
            }
            writeln!(f, "{}", self.remarks.get(&value).map_or("", String::as_str))?;
        }
        Ok(())
    }

    fn struct_type(&self, f: &mut fmt::Formatter, ty: TypeId) -> fmt::Result {
        let instructions = &self.definition.instructions;
        let Layout { size, alignment } = instructions.layout(ty);
        match self.definition.identity(ty.0) {
            Some(Identity::SharedStruct(shared)) => {
                return write!(f, "SharedStruct @{} size {size} align {alignment}", shared.name());
            }
            Some(Identity::Struct { name, packed: false }) => write!(f, "Struct @{name}")?,
            Some(Identity::Struct { name, packed: true }) => write!(f, "PackedStruct @{name}")?,
            _ => write!(f, "PackedStruct")?,
        }
        let members: Vec<String> = instructions
            .members(ty)
            .map(|(member, offset)| format!("{offset}: {}", self.ty(member)))
            .collect();
        write!(f, " {{{}}} size {size} align {alignment}", members.join(", "))
    }

    fn instruction(&self, f: &mut fmt::Formatter, value: Value) -> fmt::Result {
        use Operand::Literal;
        const VALID: &str = "the operand was made from this enum";
        let instructions = &self.definition.instructions;
        let op = instructions[value].op;
        let (name, operands, alignment) = match (op, instructions.operands(value)) {
            (Op::ExtInst, [_, Literal(number), rest @ ..]) => {
                (format!("{:?}", OpenclStd100Op::from_u32(*number).expect(VALID)), rest, None)
            }
            (Op::SpecConstantOp, [Literal(number), rest @ ..]) => {
                (format!("{:?}", Op::from_u32(*number).expect(VALID)), rest, None)
            }
            (Op::Load | Op::Store | Op::CopyMemorySized, [rest @ .., Literal(_), Literal(alignment)]) => {
                (format!("{op:?}"), rest, Some(alignment))
            }
            // Its type shows the address space.
            (Op::Variable, [_, rest @ ..]) | (_, rest) => (format!("{op:?}"), rest, None),
        };
        f.write_str(&name)?;
        if let Some(ty) = instructions[value].ty {
            write!(f, " <{}>", self.ty(ty))?;
        }
        for operand in operands {
            match *operand {
                Operand::Value(value) => write!(f, " {}", self.value(value))?,
                Operand::Literal(word) => write!(f, " #{word}")?,
                Operand::Block(block) => write!(f, " b{}", block.0)?,
                Operand::Space(space) => write!(f, " {space}")?,
            }
        }
        match alignment {
            Some(alignment) if instructions.is_volatile(value) => write!(f, " align {alignment} volatile"),
            Some(alignment) => write!(f, " align {alignment}"),
            None => Ok(()),
        }
    }

    fn value(&self, value: Value) -> String {
        let instructions = &self.definition.instructions;
        if let Some(number) = self.numbers.get(&value) {
            return format!("%{number}");
        }
        match (self.definition.identity(value), instructions[value].op) {
            (Some(Identity::Symbol(name, _) | Identity::IncompleteStruct(name)), _) => format!("@{name}"),
            (Some(Identity::Builtin(builtin)), _) => format!("@{builtin:?}"),
            (Some(Identity::External(number)), _) => format!("@{number}"),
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

    /// Pointers and arrays nest as deep as the source likes, so they are written as prefixes, in a loop.
    fn ty(&self, mut ty: TypeId) -> String {
        let mut text = String::new();
        let innermost = loop {
            match self.definition.instructions.describe(ty) {
                Type::Array(element, length) => {
                    text += &format!("[{length}]");
                    ty = element;
                }
                Type::Pointer(space, pointee) => {
                    text += &format!("*{space} ");
                    ty = pointee;
                }
                Type::Int(bits) => break format!("i{bits}"),
                Type::Float(bits) => break format!("f{bits}"),
                Type::Vector(element, lanes) => break format!("{}x{lanes}", self.ty(element)),
                Type::Struct | Type::IncompleteStruct => break self.value(ty.0),
                Type::Image(image) => break format!("image {:?} {:?}", image.dimensions, image.access),
                Type::SampledImage(image) => break format!("sampled {}", self.ty(image)),
                Type::Pipe(access) => break format!("pipe {access:?}"),
                simple => break format!("{simple:?}").to_lowercase(),
            }
        };
        text + &innermost
    }
}

fn decoration(&Annotation { decoration, literal, .. }: &Annotation) -> String {
    match (decoration, literal) {
        (Decoration::FuncParamAttr, Some(word))
            if let Some(attribute) = FunctionParameterAttribute::from_u32(word) =>
        {
            format!("{attribute:?}")
        }
        (_, Some(word)) => format!("{decoration:?} {word}"),
        (_, None) => format!("{decoration:?}"),
    }
}
