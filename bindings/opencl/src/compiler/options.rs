//! The options of `clBuildProgram` and `clLinkProgram`, which come as one string.

use std::mem;
use std::path::Path;

use spvc_db::Options;

/// The linker options that allow the driver something. They are build options too.
const FOR_THE_DRIVER: [&str; 8] = [
    "-cl-denorms-are-zero",
    "-cl-no-signed-zeros",
    "-cl-unsafe-math-optimizations",
    "-cl-finite-math-only",
    "-cl-fast-relaxed-math",
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
    "-cl-kernel-arg-info",
];

/// The words of a string of options, by whom they are for.
#[derive(Debug, Default, PartialEq)]
pub struct Words {
    pub ours: Vec<String>,
    pub drivers: Vec<String>,
}

impl Words {
    pub fn of(options: &str) -> Self {
        let (mut words, mut follows_vendors) = (Self::default(), false);
        for word in split(options) {
            // As in `-cl-nv-maxrregcount 32`. No word here is a path, so that holds for any of them.
            let is_value = follows_vendors && !word.starts_with('-');
            follows_vendors = Options::is_for_vendor(&word);
            if follows_vendors || is_value { &mut words.drivers } else { &mut words.ours }.push(word);
        }
        words
    }
}

pub struct LinkOptions {
    pub is_library: bool,
    pub drivers: Vec<String>,
}

impl LinkOptions {
    pub fn parse(options: &str) -> Result<Self, String> {
        let Words { ours, mut drivers } = Words::of(options);
        let is_library = ours.iter().any(|word| word == "-create-library");
        for word in ours {
            match word.as_str() {
                // The second is OpenCL 1.2's spelling. It is no build option, and only allows something.
                "-create-library" | "-cl-no-signed-zeroes" => {}
                "-enable-link-options" if is_library => {}
                "-enable-link-options" => return Err("`-enable-link-options` needs `-create-library`".into()),
                known if FOR_THE_DRIVER.contains(&known) => drivers.push(word),
                _ => return Err(format!("unknown linker option `{word}`")),
            }
        }
        Ok(Self { is_library, drivers })
    }
}

/// Options that find the same headers as they did in `folder`, wherever the application has gone since.
pub fn with_folders_from(folder: &Path, options: &str) -> String {
    let words = split(options);
    let named = words.iter().enumerate().filter_map(|(index, word)| match word.strip_prefix("-I")? {
        "" => words.get(index + 1).map(String::as_str),
        joined => Some(joined),
    });
    let absolute = named.chain(["."]).map(|named| folder.join(named).to_string_lossy().replace('"', "\\\""));
    absolute.map(|path| format!("-I \"{path}\" ")).chain([options.to_owned()]).collect()
}

/// This is no shell's quoting: only double quotes group, and a backslash is plain but before one of those or a space.
/// So `-D C='a'`, `-D S(x)=#x` and `-I C:\kernels` are taken as they stand.
fn split(options: &str) -> Vec<String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), String::new(), false);
    let mut characters = options.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '\\' => word.push(characters.next_if(|next| matches!(next, '"' | ' ')).unwrap_or('\\')),
            '"' => is_quoted = !is_quoted,
            _ if character.is_ascii_whitespace() && !is_quoted => words.push(mem::take(&mut word)),
            _ => word.push(character),
        }
    }
    words.push(word);
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_is_the_apis() {
        let options = r#" -D XM2S(x)=#x -I"a b" -DC='a' -DS=\"s\" -DT="\"a b\"" -I C:\k -DU=a\ b "#;
        let expected =
            ["-D", "XM2S(x)=#x", "-Ia b", "-DC='a'", r#"-DS="s""#, r#"-DT="a b""#, "-I", r"C:\k", "-DU=a b"];
        assert_eq!(split(options), expected);
    }

    #[test]
    fn vendors_options_go_to_the_driver_with_their_values() {
        let words = Words::of("-cl-nv-maxrregcount 32 -D A -cl-intel-no-prera-scheduling -cl-mad-enable");
        assert_eq!(words.ours, ["-D", "A", "-cl-mad-enable"]);
        assert_eq!(words.drivers, ["-cl-nv-maxrregcount", "32", "-cl-intel-no-prera-scheduling"]);
    }
}
