//! What a `clGet…Info` function gives, before it is copied to the application.

use bytemuck::NoUninit;

pub struct Answer(pub Vec<u8>);

impl Answer {
    pub fn value(value: impl NoUninit) -> Self {
        Self::list(&[value])
    }

    pub fn list(values: &[impl NoUninit]) -> Self {
        Self(bytemuck::cast_slice(values).to_vec())
    }

    pub fn handle<T>(handle: *mut T) -> Self {
        Self::value(handle.expose_provenance())
    }

    pub fn text(text: &str) -> Self {
        Self([text.as_bytes(), b"\0"].concat())
    }
}
