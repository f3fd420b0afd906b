//! Cuts numbers and vectors into integers of one width, in the order of their bytes, and joins them again. A piece
//! narrower than a word is held in a word, so that code with no narrow types needs no capability for them.

use smallvec::SmallVec;
use spirv::Op;

use super::Shader;
use super::vectors::Lanes;
use crate::ir::{TypeId, Value};

impl Shader<'_> {
    /// The bytes that a value has, which for a 3-vector are fewer than it takes in an array.
    pub fn size_of(&self, ty: TypeId) -> u64 {
        u64::from(self.lane_bits(ty) / 8 * self.lanes_of(ty).1)
    }

    pub fn cut(&mut self, value: Value, bytes: u64) -> Lanes {
        let (width, lanes) = (self.width(value), self.lanes(value));
        let held = |lane| {
            let bits = self.bits_of(lane);
            self.resize(bits, width.max(32))
        };
        let lanes: Lanes = lanes.into_iter().map(held).collect();
        self.regroup(lanes, width, 8 * bytes as u32)
    }

    pub fn join(&mut self, pieces: Lanes, bytes: u64, ty: TypeId) -> Value {
        let (width, (element, _)) = (self.lane_bits(ty), self.lanes_of(ty));
        let mut lanes = self.regroup(pieces, 8 * bytes as u32, width);
        for lane in &mut lanes {
            let bits = self.resize(*lane, width);
            *lane = self.bitcast(bits, element);
        }
        self.vector(&lanes)
    }

    /// `as_type`, for vectors of any length.
    pub fn reinterpret(&mut self, value: Value, ty: TypeId) -> Value {
        let old = self.type_of(value);
        if self.parts_of(old).1 == self.parts_of(ty).1 {
            return self.by_parts(ty, &[value], |this, part, old| this.bitcast(old[0], part));
        }
        let pieces = self.cut(value, 4);
        self.join(pieces, 4, ty)
    }

    /// The unused bits of each piece are zero, before and after.
    fn regroup(&mut self, pieces: Lanes, from: u32, to: u32) -> Lanes {
        let pair = self.builder.vector_type(self.word_type, 2);
        match (from, to) {
            _ if from == to => pieces,
            (64, _) => {
                let pairs: Lanes = pieces.into_iter().map(|piece| self.bitcast(piece, pair)).collect();
                let words = pairs.into_iter().flat_map(|pair| self.lanes(pair)).collect();
                self.regroup(words, 32, to)
            }
            (_, 64) => {
                let words = self.regroup(pieces, from, 32);
                let joined = |words: &[Value]| {
                    let pair = self.vector(words);
                    self.bitcast(pair, self.address_type)
                };
                words.chunks(2).map(joined).collect()
            }
            _ if from > to => {
                let fields = pieces
                    .into_iter()
                    .flat_map(|piece| (0..from).step_by(to as usize).map(move |at| (piece, at)));
                let field = |(piece, at): (Value, u32)| {
                    let shifted = self.with(Op::ShiftRightLogical, piece, at.into());
                    self.with(Op::BitwiseAnd, shifted, (1 << to) - 1)
                };
                fields.map(field).collect()
            }
            _ => {
                let joined = |group: &[Value]| {
                    let shift = |(&piece, index): (&Value, u32)| {
                        self.with(Op::ShiftLeftLogical, piece, (index * from).into())
                    };
                    let shifted: SmallVec<[Value; 4]> = group.iter().zip(0..).map(shift).collect();
                    shifted
                        .into_iter()
                        .reduce(|a, b| self.binary(Op::BitwiseOr, a, b))
                        .expect("a group has pieces")
                };
                pieces.chunks((to / from) as usize).map(joined).collect()
            }
        }
    }
}
