//! The forms that an expression can take.

use rustc_apfloat::{Float, Round};

use super::generate::{Expression, Form, Generator};
use super::operations::{FUNCTIONS, OPERATORS, Operator, Parameters, TESTS, prefix};
use super::value::{Element, Modes, Type, Value};

fn call(name: &str, arguments: &[&Expression], value: Value) -> Option<Expression> {
    let arguments: Vec<&str> = arguments.iter().map(|argument| &*argument.text).collect();
    Some(Expression { text: format!("{name}({})", arguments.join(", ")), value })
}

/// `yes` where a scalar is not zero, or a vector has its top bit set.
fn choose(condition: &Value, yes: &Value, no: &Value) -> Option<Value> {
    Value::from_fn(yes.ty, |index| {
        let lane = condition.lane(index);
        let holds = if condition.ty.is_scalar() { lane != 0 } else { condition.ty.element.top_bit(lane) };
        Some(if holds { yes } else { no }.lane(index))
    })
}

impl Generator {
    #[rustfmt::skip]
    pub const CONSTANT_FORMS: &[Form] = &[
        Self::binary, Self::binary, Self::binary, Self::prefix, Self::test, Self::not, Self::conditional, Self::cast,
        Self::parts, Self::swizzle, Self::swizzle,
    ];
    #[rustfmt::skip]
    pub const FULL_FORMS: &[Form] = &[
        Self::assignment, Self::assignment, Self::assignment, Self::convert, Self::convert, Self::convert,
        Self::reinterpret, Self::integer_function, Self::integer_function, Self::integer_function,
        Self::integer_function, Self::upsample, Self::select, Self::bitselect, Self::top_bits, Self::shuffle,
    ];

    /// An operand that goes with one of the type `ty`, without outranking it.
    fn partner(&mut self, ty: Type) -> Expression {
        if self.random.bool() {
            self.expression(ty)
        } else {
            self.like(ty.by(1), |element| element <= ty.element)
        }
    }

    /// An operand that is promoted to `ty`.
    fn promoted_to(&mut self, ty: Type) -> Expression {
        self.like(ty, |element| element == ty.element || ty.of(element).promoted() == ty)
    }

    /// Operands whose common type is `ty`.
    fn pair(&mut self, ty: Type) -> [Expression; 2] {
        let mut pair = [self.promoted_to(ty), self.partner(ty)];
        self.random.shuffle(&mut pair);
        pair
    }

    fn shift_count(&mut self, ty: Type) -> Expression {
        let width = self.pick([1, ty.width]);
        self.like(ty.by(width), Element::is_integer)
    }

    fn operator(&mut self, ty: Type) -> &'static Operator {
        self.pick(OPERATORS.iter().filter(|operator| operator.takes(ty.element)))
    }

    fn binary(&mut self, ty: Type) -> Option<Expression> {
        (ty == ty.promoted()).then_some(())?;
        let operator = self.operator(ty);
        let [a, b] =
            if operator.is_shift() { [self.promoted_to(ty), self.shift_count(ty)] } else { self.pair(ty) };
        let value = operator.apply(&a.value, &b.value)?;
        Some(Expression { text: format!("({} {} {})", a.text, operator.symbol, b.text), value })
    }

    fn prefix(&mut self, ty: Type) -> Option<Expression> {
        let (symbol, operand) = (self.pick("+--~~".chars()), self.promoted_to(ty));
        Some(Expression {
            text: format!("({symbol}{})", operand.text),
            value: prefix(symbol, &operand.value)?,
        })
    }

    /// A type that gives `ty` when it is tested.
    fn tested(&mut self, ty: Type) -> Option<Type> {
        let can_be_truth = if ty.is_scalar() { ty.element == Element::Int } else { ty.element.is_signed() };
        can_be_truth
            .then(|| ty.of(self.element(|element| ty.is_scalar() || element.bits() == ty.element.bits())))
    }

    fn test(&mut self, ty: Type) -> Option<Expression> {
        let (tested, (symbol, holds)) = (self.tested(ty)?.promoted(), self.pick(TESTS));
        let [a, b] = self.pair(tested);
        let (left, right) = (a.value.cast(tested)?, b.value.cast(tested)?);
        let value = Value::truth(ty, |index| holds(left.real(index), right.real(index)));
        Some(Expression { text: format!("({} {symbol} {})", a.text, b.text), value })
    }

    fn not(&mut self, ty: Type) -> Option<Expression> {
        let tested = self.tested(ty)?;
        let operand = self.expression(tested);
        let value = Value::truth(ty, |index| operand.value.real(index).is_zero());
        Some(Expression { text: format!("(!{})", operand.text), value })
    }

    /// Integers of the size and number of `ty`'s lanes.
    fn mask(&mut self, ty: Type) -> Expression {
        self.like(ty, |element| element.is_integer() && element.bits() == ty.element.bits())
    }

    fn conditional(&mut self, ty: Type) -> Option<Expression> {
        (ty == ty.promoted()).then_some(())?;
        let condition =
            if self.random.bool() { self.mask(ty) } else { self.like(ty.by(1), Element::is_integer) };
        let [yes, no] = self.pair(ty);
        let value = choose(&condition.value, &yes.value.cast(ty)?, &no.value.cast(ty)?)?;
        Some(Expression { text: format!("({} ? {} : {})", condition.text, yes.text, no.text), value })
    }

    fn cast(&mut self, ty: Type) -> Option<Expression> {
        let scalar = self.like(ty.by(1), |_| true);
        if self.random.u8(..4) == 0 && ty.element.is_signed() {
            let value = Value::truth(ty, |_| !scalar.value.real(0).is_zero());
            return Some(Expression { text: format!("(({ty})(bool){})", scalar.text), value });
        }
        // Without these parentheses, `(int2)(v).x` would be a swizzle of a vector literal.
        Some(Expression { text: format!("(({ty})({}))", scalar.text), value: scalar.value.cast(ty)? })
    }

    /// A vector literal. Its scalars may need converting.
    fn parts(&mut self, ty: Type) -> Option<Expression> {
        (!ty.is_scalar()).then_some(())?;
        let (mut texts, mut lanes) = (Vec::new(), Vec::new());
        while lanes.len() < ty.width {
            let room = (ty.width - lanes.len()).min(ty.width - 1);
            let width = self.pick(Type::WIDTHS.into_iter().filter(|&width| width <= room));
            let part = if width == 1 { self.partner(ty.by(1)) } else { self.expression(ty.by(width)) };
            lanes.extend(part.value.cast(ty.by(width))?.lanes);
            // Intel's compiler crashes on some bare swizzles here.
            texts.push(format!("({})", part.text));
        }
        Some(Expression { text: format!("(({ty})({}))", texts.join(", ")), value: Value { ty, lanes } })
    }

    fn swizzle(&mut self, ty: Type) -> Option<Expression> {
        let swizzle = self.swizzle_to_read(ty.width)?;
        let whole = self.expression(ty.by(swizzle.whole_width));
        Some(Expression { text: whole.text + &swizzle.text, value: swizzle.read(&whole.value) })
    }

    /// A new variable, which may be in SSA form or in memory.
    fn variable(&mut self, ty: Type) -> String {
        let name = format!("v{}", self.declarations.len());
        let (declaration, place) = match self.random.u8(..6) {
            0 => (format!("volatile {ty} {name};"), name),
            1 => (format!("{ty} {name}[2];"), format!("{name}[1]")),
            2 => (format!("local struct {{ char tag; {ty} member; }} {name};"), format!("{name}.member")),
            _ => (format!("{ty} {name};"), name),
        };
        self.declarations.push(declaration);
        place
    }

    /// Assigns to some lanes of a variable, and gives the whole variable or the assignment's own value.
    fn assignment(&mut self, ty: Type) -> Option<Expression> {
        let gives_whole = self.random.bool();
        let swizzle =
            if gives_whole { self.swizzle_of_place(ty.width) } else { self.swizzle_to_write(ty.width) }?;
        let (whole, part) = (ty.by(swizzle.whole_width), ty.by(swizzle.lanes.len()));
        let (variable, initial) = (self.variable(whole), self.expression(whole));
        let (change, new) =
            self.change(variable.clone() + &swizzle.text, swizzle.read(&initial.value), part)?;
        let text = format!("{variable} = {}, {}", initial.text, change.text);
        Some(if gives_whole {
            Expression { text: format!("({text}, {variable})"), value: swizzle.write(initial.value, &new) }
        } else {
            Expression { text: format!("({text})"), value: change.value }
        })
    }

    /// An expression that changes a place, and what the place then holds.
    fn change(&mut self, place: String, old: Value, ty: Type) -> Option<(Expression, Value)> {
        let (text, new) = match self.random.u8(..8) {
            0 | 1 => {
                let operand = self.partner(ty);
                (format!("{place} = {}", operand.text), operand.value)
            }
            2 if ty.element.is_integer() => {
                let operator = self.pick(&OPERATORS[..2]);
                let one = Value::truth(Type::scalar(Element::Char), |_| true);
                let (symbol, new) = (operator.symbol.repeat(2), operator.apply(&old, &one)?.cast(ty)?);
                if self.random.bool() {
                    return Some((Expression { text: place + &symbol, value: old }, new));
                }
                (symbol + &place, new)
            }
            _ => {
                let operator = self.operator(ty);
                let operand = match ty.is_scalar() {
                    _ if operator.is_shift() => self.shift_count(ty),
                    true => self.like(ty, |element| operator.takes(element)),
                    false => self.partner(ty),
                };
                (
                    format!("{place} {}= {}", operator.symbol, operand.text),
                    operator.apply(&old, &operand.value)?,
                )
            }
        };
        let new = new.cast(ty)?;
        Some((Expression { text, value: new.clone() }, new))
    }

    fn convert(&mut self, ty: Type) -> Option<Expression> {
        let (suffix, rounding) = self.pick([
            ("", None),
            ("_rte", Some(Round::NearestTiesToEven)),
            ("_rtz", Some(Round::TowardZero)),
            ("_rtp", Some(Round::TowardPositive)),
            ("_rtn", Some(Round::TowardNegative)),
        ]);
        let saturated = ty.element.is_integer() && self.random.bool();
        let from_float = self.random.bool();
        let operand = self.like(ty, |element| element.is_integer() != from_float);
        let name = format!("convert_{ty}{}{suffix}", if saturated { "_sat" } else { "" });
        call(&name, &[&operand], operand.value.convert(ty, Modes { saturated, rounding })?)
    }

    /// A change in the number of lanes is the implementation's affair, except from four to three.
    fn reinterpret(&mut self, ty: Type) -> Option<Expression> {
        let width = if ty.width == 3 { self.pick([3, 4]) } else { ty.width };
        let operand = self.like(ty.by(width), |element| element.bits() == ty.element.bits());
        let value = Value::load(ty, &operand.value.store());
        call(&format!("as_{ty}"), &[&operand], portable(value).filter(|_| operand.value.has_known_bits())?)
    }

    fn integer_function(&mut self, ty: Type) -> Option<Expression> {
        ty.element.is_integer().then_some(())?;
        let function = self.pick(FUNCTIONS.iter().filter(|function| match function.parameters {
            Parameters::Same | Parameters::SameOrScalars => true,
            Parameters::EitherSign => ty.element.is_unsigned(),
            Parameters::Words => ty.element.bits() == 32,
        }));
        let first =
            if function.parameters == Parameters::EitherSign { self.mask(ty) } else { self.expression(ty) };
        let are_scalars = function.parameters == Parameters::SameOrScalars && self.random.bool();
        let other = if are_scalars { first.value.ty.by(1) } else { first.value.ty };
        let others: Vec<_> = (1..function.arity).map(|_| self.expression(other)).collect();
        let arguments: Vec<_> = [&first].into_iter().chain(&others).collect();
        let value = Value::from_fn(ty, |index| {
            let lanes: Vec<_> = arguments.iter().map(|argument| argument.value.lane(index)).collect();
            (function.lane)(other.element, &lanes)
        });
        call(function.name, &arguments, value?)
    }

    fn upsample(&mut self, ty: Type) -> Option<Expression> {
        let (element, half) = (ty.element, ty.element.bits() / 2);
        (element.is_integer() && half >= 8).then_some(())?;
        let high =
            self.like(ty, |e| e.is_integer() && e.bits() == half && e.is_signed() == element.is_signed());
        let low = self.like(ty, |e| e.is_unsigned() && e.bits() == half);
        let value = Value::from_fn(ty, |index| Some(high.value.lane(index) << half | low.value.lane(index)));
        call("upsample", &[&high, &low], value?)
    }

    fn select(&mut self, ty: Type) -> Option<Expression> {
        let (no, yes, condition) = (self.expression(ty), self.expression(ty), self.mask(ty));
        call("select", &[&no, &yes, &condition], choose(&condition.value, &yes.value, &no.value)?)
    }

    fn bitselect(&mut self, ty: Type) -> Option<Expression> {
        let arguments = [(); 3].map(|()| self.expression(ty));
        arguments.iter().all(|argument| argument.value.has_known_bits()).then_some(())?;
        let value = Value::from_fn(ty, |index| {
            let [no, yes, mask] = arguments.each_ref().map(|argument| argument.value.lane(index));
            Some(no & !mask | yes & mask)
        });
        call("bitselect", &arguments.each_ref(), portable(value?)?)
    }

    fn top_bits(&mut self, ty: Type) -> Option<Expression> {
        (ty == Type::scalar(Element::Int)).then_some(())?;
        let width = self.pick(Type::WIDTHS);
        let operand = self.like(ty.by(width), Element::is_signed);
        let set = operand.value.lanes.iter().filter(|&&lane| lane < 0).count();
        let (name, holds) = self.pick([("any", set > 0), ("all", set == width)]);
        call(name, &[&operand], Value::truth(ty, |_| holds))
    }

    fn shuffle(&mut self, ty: Type) -> Option<Expression> {
        const WIDTHS: [usize; 4] = [2, 4, 8, 16];
        // Intel's runtime lacks these functions for `half`.
        (WIDTHS.contains(&ty.width) && ty.element != Element::Half).then_some(())?;
        let (width, (name, count)) = (self.pick(WIDTHS), self.pick([("shuffle", 1), ("shuffle2", 2)]));
        let sources: Vec<_> = (0..count).map(|_| self.expression(ty.by(width))).collect();
        let mask = self.like(ty, |element| element.is_unsigned() && element.bits() == ty.element.bits());
        let lanes: Vec<_> = sources.iter().flat_map(|source| &source.value.lanes).collect();
        let value = Value::from_fn(ty, |index| Some(*lanes[mask.value.lane(index) as usize % lanes.len()]));
        call(name, &sources.iter().chain([&mask]).collect::<Vec<_>>(), value?)
    }
}

/// Bits that were put together may spell a subnormal number or a signalling NaN.
fn portable(value: Value) -> Option<Value> {
    value.cast(value.ty).filter(Value::has_known_bits)
}
