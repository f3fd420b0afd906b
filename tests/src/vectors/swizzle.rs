//! Random chains of `.xyzw`, `.sN`, `.lo`, `.hi`, `.even` and `.odd`.

use super::generate::Generator;
use super::value::{Type, Value};

pub struct Swizzle {
    pub text: String,
    pub whole_width: usize,
    /// Indices into the whole.
    pub lanes: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Repeats {
    Allowed,
    Forbidden,
}

impl Swizzle {
    pub fn read(&self, whole: &Value) -> Value {
        Value {
            ty: whole.ty.by(self.lanes.len()),
            lanes: self.lanes.iter().map(|&lane| whole.lanes[lane]).collect(),
        }
    }

    pub fn write(&self, mut whole: Value, part: &Value) -> Value {
        self.lanes.iter().zip(&part.lanes).for_each(|(&lane, &value)| whole.lanes[lane] = value);
        whole
    }
}

impl Generator {
    pub fn swizzle_to_read(&mut self, width: usize) -> Option<Swizzle> {
        let whole_width = self.pick(Type::WIDTHS[1..].iter().copied());
        self.chain(whole_width, width, Repeats::Allowed)
    }

    pub fn swizzle_to_write(&mut self, width: usize) -> Option<Swizzle> {
        let whole_width = self.pick(Type::WIDTHS.into_iter().filter(|&whole| whole >= width));
        self.chain(whole_width, width, Repeats::Forbidden)
    }

    pub fn swizzle_of_place(&mut self, whole_width: usize) -> Option<Swizzle> {
        let width = self.pick(Type::WIDTHS.into_iter().filter(|&width| width <= whole_width));
        self.chain(whole_width, width, Repeats::Forbidden)
    }

    fn chain(&mut self, whole_width: usize, width: usize, repeats: Repeats) -> Option<Swizzle> {
        let mut swizzle = Swizzle { text: String::new(), whole_width, lanes: (0..whole_width).collect() };
        if whole_width == 1 {
            return Some(swizzle);
        }
        while self.random.u8(..3) == 0 {
            let allowed =
                if repeats == Repeats::Allowed { 2..=16 } else { width.max(2)..=swizzle.lanes.len() };
            let between = self.pick(Type::WIDTHS.into_iter().filter(|between| allowed.contains(between)));
            self.narrow(&mut swizzle, between, repeats)?;
        }
        self.narrow(&mut swizzle, width, repeats)?;
        Some(swizzle)
    }

    /// Adds one link, which names `width` lanes. `None` if it reaches a 3-vector's fourth lane, which is undefined.
    fn narrow(&mut self, swizzle: &mut Swizzle, width: usize, repeats: Repeats) -> Option<()> {
        let length = swizzle.lanes.len();
        let (name, picked): (String, Vec<usize>) = if width == length.div_ceil(2) && self.random.u8(..4) != 0
        {
            let (name, first, step) =
                self.pick([("lo", 0, 1), ("hi", width, 1), ("even", 0, 2), ("odd", 1, 2)]);
            (name.into(), (first..).step_by(step).take(width).collect())
        } else {
            let mut picked: Vec<usize> = (0..length).collect();
            self.random.shuffle(&mut picked);
            picked.truncate(width);
            if repeats == Repeats::Allowed {
                picked = (0..width).map(|_| self.random.usize(..length)).collect();
            }
            let alphabets =
                [("s", "0123456789abcdef"), ("S", "0123456789ABCDEF"), ("", "xyzw"), ("", "rgba")];
            let (prefix, letters) =
                self.pick(alphabets.into_iter().filter(|(_, all)| all.len() >= length.max(width)));
            (picked.iter().fold(prefix.to_owned(), |name, &lane| name + &letters[lane..=lane]), picked)
        };
        swizzle.text += &format!(".{name}");
        swizzle.lanes = picked.iter().map(|&lane| swizzle.lanes.get(lane).copied()).collect::<Option<_>>()?;
        Some(())
    }
}
