//! clspv's command line, with which clvk calls its compiler. Its flags take one dash or two, and become spvc's options.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::Path;

use Effect::*;

/// `--output-format`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OutputFormat {
    #[default]
    Module,
    /// An object, which clvk takes for LLVM's bitcode.
    Bitcode,
    /// The module's words, as an initializer of C.
    Initializer,
}

#[derive(Clone, Copy)]
enum Effect {
    /// A flag that may have `=0` or `=1`, with the options for when it is off and when it is on.
    Switch(&'static str, &'static str),
    /// It gives its value to spvc's option of the same name.
    Same,
    /// It takes any value, and changes nothing.
    IgnoredValue,
    /// Each word of its list, with the option for that.
    Choice(&'static [(&'static str, &'static str)]),
    /// It asks for what spvc does not make, unless it is off.
    Refused(&'static str),
    Architecture,
    PhysicalAddressing,
    SpirvVersion,
    FeatureMacros,
    NativeBuiltins,
    Format,
    Language,
}

/// It chooses between ways that clspv has, works around a driver in code that spvc does not write, or allows what spvc
/// always does.
const IGNORED: Effect = Switch("", "");

#[rustfmt::skip]
const FLAGS: &[(&[&str], Effect)] = &[
    (&["arch"], Architecture),
    (&["physical-storage-buffers"], PhysicalAddressing),
    (&["spv-version"], SpirvVersion),
    (&["output-format"], Format),
    (&["x"], Language),
    (&["enable-feature-macros"], FeatureMacros),
    (&["use-native-builtins"], NativeBuiltins),
    (&["max-pushconstant-size", "printf-buffer-size", "denorm-preserve", "denorm-flush-to-zero", "rounding-mode-rte"], Same),
    (&["fp16"], Switch("-cl-ext=-cl_khr_fp16", "-cl-ext=+cl_khr_fp16")),
    (&["fp64"], Switch("-cl-ext=-cl_khr_fp64", "-cl-ext=+cl_khr_fp64")),
    (&["images"], Switch("-cl-ext=-__opencl_c_images", "")),
    (&["int8"], Switch("--vulkan-features=-shaderInt8", "--vulkan-features=+shaderInt8")),
    (&["cl-native-math"], Switch("", "-cl-fast-relaxed-math")),
    (&["uniform-workgroup-size"], Switch("", "-cl-uniform-work-group-size")),
    (&["cl-arm-integer-dot-product"], Switch("", "-cl-ext=+cl_khr_integer_dot_product")),
    // Arguments are read as whole words.
    (&["no-8bit-storage"], Choice(&[("ssbo", "--vulkan-features=-storageBuffer8BitAccess"), ("ubo", ""), ("pushconstant", "")])),
    (&["no-16bit-storage"], Choice(&[("ssbo", "--vulkan-features=-storageBuffer16BitAccess"), ("ubo", ""), ("pushconstant", "")])),
    (&["verify"], Refused("spvc does not check `expected-error` comments")),
    // No device's limit is below the most arguments that a kernel can have.
    (&["max-ubo-size", "memmove-alloca-limit", "spv-khr-fma"], IgnoredValue),
    (&[
        "cl-arm-non-uniform-work-group-size", "cluster-pod-kernel-args", "constant-args-ubo", "decorate-nonuniform",
        "distinct-kernel-descriptor-sets", "enable-link-options", "enable-opaque-pointers", "enable-printf",
        "global-offset", "global-offset-push-constant", "hack-block-order", "hack-clamp-width", "hack-convert-to-float",
        "hack-dis", "hack-image1d-buffer-bgra", "hack-initializers", "hack-inserts", "hack-logical-ptrtoint",
        "hack-mul-extended", "hack-phis", "hack-scf", "hack-undef", "inline-entry-points", "long-vector",
        "module-constants-in-storage-buffer", "no-dra", "no-inline-single", "no-smsv", "no-vec3-to-vec4",
        "no-zero-allocas", "pod-pushconstant", "pod-ubo", "relaxed-ubo-layout", "replace-physical-pointer-bitcasts",
        "rewrite-packed-structs", "scalar-block-layout", "std430-ubo-layout", "untyped-pointers", "vec3-to-vec4",
        "work-dim",
    ], IGNORED),
];

/// What clspv assumes. The extensions are those that clvk may offer, so that no macro promises more than the device does.
const DEFAULTS: &[&str] = &[
    "--target=vulkan",
    // clvk keeps only the last part of the data.
    "--no-split-data",
    "--rounding-mode-rte=none",
    "-cl-ext=-all,+__opencl_c_int64,+cl_khr_fp16,+cl_khr_fp64,+cl_khr_byte_addressable_store,+cl_khr_3d_image_writes",
    "-cl-ext=+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics",
    "-cl-ext=+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics",
    "-cl-ext=+cl_khr_subgroup_shuffle,+cl_khr_subgroup_rotate,+cl_khr_subgroup_ballot,+cl_khr_subgroup_non_uniform_vote",
    "-cl-ext=+cl_intel_required_subgroup_size,+cl_khr_spirv_no_integer_wrap_decoration",
];

const ADDRESSING: &str = "spvc makes only the interface of `-arch=spir64 -physical-storage-buffers`; for clvk, set \
    CLVK_SPIRV_ARCH=spir64 and CLVK_PHYSICAL_ADDRESSING=1";

pub fn is_name(program: &Path) -> bool {
    program.file_stem().is_some_and(|name| name == "clspv")
}

/// A flag's name and effect, and its value if that is in the same word.
fn flag_of(word: &OsString) -> Option<(&'static str, Effect, Option<&str>)> {
    let word = word.to_str()?.strip_prefix('-')?;
    let word = word.strip_prefix('-').unwrap_or(word);
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    FLAGS
        .iter()
        .find_map(|&(names, effect)| Some((*names.iter().find(|known| **known == name)?, effect, value)))
}

/// Whether some word is a flag that only clspv has.
pub fn has_flag(words: &[OsString]) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| match flag_of(word) {
        None | Some((_, Language, _)) => false,
        Some((_, Same, _)) => !word.as_encoded_bytes().starts_with(b"--"),
        Some((name, ..)) => !spvc_db::Options::is_for_vendor(&format!("-{name}")),
    })
}

#[derive(Default)]
struct Translation {
    words: Vec<OsString>,
    format: OutputFormat,
    is_wide: bool,
    is_physical: bool,
}

/// The same request in clang's form.
pub fn translate(words: Vec<OsString>) -> Result<(Vec<OsString>, OutputFormat), String> {
    let is_question =
        words.iter().any(|word| ["--help", "-h", "--version", "-V"].iter().any(|flag| word == flag));
    let mut to =
        Translation { words: DEFAULTS.iter().map(OsString::from).collect(), ..Translation::default() };
    let mut words = words.into_iter();
    while let Some(word) = words.next() {
        let Some((name, effect, attached)) = flag_of(&word) else {
            let is_last_option = word == "--";
            to.words.push(word);
            if is_last_option {
                to.words.extend(words.by_ref());
            }
            continue;
        };
        let value = match (attached, effect) {
            (Some(value), _) => value.into(),
            (None, Switch(..) | Refused(_) | PhysicalAddressing) => "1".into(),
            (None, _) => words.next().ok_or_else(|| format!("`-{name}` needs a value"))?,
        };
        to.apply(name, effect, &value.to_string_lossy())?;
    }
    if !(to.is_wide && to.is_physical || is_question) {
        return Err(ADDRESSING.into());
    }
    if to.format == OutputFormat::Bitcode {
        to.words.insert(0, "-create-library".into());
    }
    Ok((to.words, to.format))
}

impl Translation {
    fn apply(&mut self, name: &str, effect: Effect, value: &str) -> Result<(), String> {
        let mut list = value.split(',').filter(|word| !word.is_empty());
        let is_on = || {
            choose(
                name,
                &value.to_lowercase(),
                &[("0", false), ("1", true), ("false", false), ("true", true)],
            )
        };
        match effect {
            Switch(off, on) => self.add(if is_on()? { on } else { off }),
            Same => self.words.extend([format!("--{name}").into(), value.into()]),
            IgnoredValue => {}
            Choice(choices) => {
                list.try_for_each(|word| choose(name, word, choices).map(|option| self.add(option)))?
            }
            Refused(reason) if is_on()? => return Err(format!("`-{name}` is not supported: {reason}")),
            Refused(_) => {}
            Architecture => {
                let widths = [("spir64", true), ("spirv64", true), ("spir", false), ("spirv32", false)];
                self.is_wide = choose(name, value, &widths)?;
            }
            PhysicalAddressing => self.is_physical = is_on()?,
            SpirvVersion if matches!(value, "1.0" | "1.3" | "1.4") => {
                return Err(format!(
                    "`-{name}={value}` is too old: spvc's modules need SPIR-V 1.5, and so Vulkan 1.2"
                ));
            }
            SpirvVersion => choose(name, value, &[("1.5", ()), ("1.6", ())])?,
            FeatureMacros => list.for_each(|feature| self.add(&format!("-cl-ext=+{feature}"))),
            // The others are used where they are exact anyway.
            NativeBuiltins => self.add(if list.any(|builtin| builtin == "fma") { "--fused-fma" } else { "" }),
            Format => {
                use OutputFormat::*;
                self.format = choose(name, value, &[("spv", Module), ("bc", Bitcode), ("c", Initializer)])?;
            }
            // An object is known by its contents.
            Language if value == "ir" => {}
            // It is about all the inputs, wherever it stands.
            Language => self.words.insert(0, format!("-x{value}").into()),
        }
        Ok(())
    }

    fn add(&mut self, option: &str) {
        if !option.is_empty() {
            self.words.push(option.into());
        }
    }
}

fn choose<T: Copy>(flag: &str, value: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(name, _)| *name == value);
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        format!("`-{flag}` takes {}, not `{value}`", names.join(", "))
    })
}

impl OutputFormat {
    /// Where the output goes without `-o`.
    pub fn default_path(self) -> &'static Path {
        Path::new(match self {
            Self::Module => "a.spv",
            Self::Bitcode => "a.bc",
            Self::Initializer => "a.spvinc",
        })
    }

    /// `None` is a program with no kernel, which OpenCL lets a host build.
    pub fn encode(self, module: Option<&[u8]>) -> Cow<'_, [u8]> {
        let module = module.map_or_else(|| Cow::Owned(empty_program()), Cow::Borrowed);
        match self {
            Self::Module => module,
            Self::Bitcode => [spvc_db::BITCODE_MAGIC, &module].concat().into(),
            Self::Initializer => {
                let words = module.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).to_string());
                format!("{{{}}}\n", words.collect::<Vec<_>>().join(",\n")).into_bytes().into()
            }
        }
    }
}

/// Vulkan wants an entry point. No reflection names this one, so hosts see no kernel.
fn empty_program() -> Vec<u8> {
    const TEXT: &str = r#"
        OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %nothing "spvc.nothing"
        OpExecutionMode %nothing LocalSize 1 1 1
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %nothing = OpFunction %void None %signature
        %start = OpLabel
        OpReturn
        OpFunctionEnd"#;
    spvc_db::assemble(TEXT).expect("the text is sound")
}
