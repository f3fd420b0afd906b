//! One source under a matrix of `-D` values.

use std::collections::BTreeMap;

/// Stops a slip of the pen from asking for millions of units.
const MOST_VARIANTS: usize = 10_000;

/// The values that each macro takes.
#[derive(Clone, Default)]
pub struct Matrix(pub BTreeMap<String, Vec<String>>);

/// A value for each macro of a matrix, in order of name.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Variant(Vec<(String, String)>);

impl Matrix {
    /// Leaves one value to each macro that the command line defines.
    pub fn pin(&mut self, defines: &[&str]) {
        for define in defines {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            if let Some(values) = self.0.get_mut(name) {
                *values = vec![value.to_owned()];
            }
        }
    }

    /// Every combination. An empty matrix has one.
    pub fn variants(&self) -> Result<Vec<Variant>, String> {
        let mut variants = vec![Variant::default()];
        for (name, values) in &self.0 {
            if variants.len() * values.len() > MOST_VARIANTS {
                return Err(format!("it has more than {MOST_VARIANTS} variants"));
            }
            let extended = |variant: &Variant, value: &String| {
                Variant(variant.0.iter().cloned().chain([(name.clone(), value.clone())]).collect())
            };
            let product =
                variants.iter().flat_map(|variant| values.iter().map(|value| extended(variant, value)));
            variants = product.collect();
        }
        Ok(variants)
    }
}

impl Variant {
    pub fn option_words(&self) -> Vec<String> {
        self.0.iter().map(|(name, value)| format!("-D{name}={value}")).collect()
    }

    /// What follows the source's name in a message.
    pub fn label(&self) -> String {
        self.option_words().iter().map(|word| format!(" {word}")).collect()
    }

    /// What follows the source's name in the module's, in characters that shells and Make leave alone.
    pub fn suffix(&self) -> String {
        let is_awkward = |character: char| !character.is_ascii_alphanumeric() && !"._+-".contains(character);
        self.0.iter().map(|(name, value)| format!(".{name}-{value}").replace(is_awkward, "_")).collect()
    }
}
