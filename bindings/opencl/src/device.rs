//! What a device says of itself. Code chooses its paths by the macros that a driver defines, so spvc must compile in the
//! dialect that the driver would.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;

use opencl_sys::*;
use spvc_db::{OptionError, Options};
use xxhash_rust::xxh3::xxh3_128;

use crate::Result;
use crate::driver::{DeviceId, Platform};

/// Extensions that add no builtin, and so are not among spvc's features, but whose macros code looks for.
const MACRO_ONLY_EXTENSIONS: [&str; 2] = ["cl_khr_gl_depth_images", "cles_khr_int64"];

/// This driver builds as OpenCL C 3.0 where the specification says 1.2, and programs that were written on it rely on that.
const POCL: &str = "Portable Computing Language";

/// Intel's CPU runtime, whose builds wait for one another.
const INTEL_CPU: &str = "Intel(R) OpenCL";

pub struct Device {
    pub id: DeviceId,
    pub platform: Platform,
    pub name: String,
    /// Of OpenCL, as its major and minor number.
    pub version: (u32, u32),
    pub takes_spirv: bool,
    /// Its driver builds one module at a time, however many threads ask.
    pub builds_in_turn: bool,
    pub dialect: Dialect,
    /// All that the driver's binaries depend on, besides the module and the options.
    pub identity: String,
}

/// All that spvc's modules depend on, besides the source and its options.
#[derive(Clone, Default)]
pub struct Dialect {
    /// As [`Options::set_device`] reads it.
    description: String,
    /// Options that the application's own outrank.
    implied: Vec<String>,
}

impl Device {
    /// The answers are not kept, since a sub-device's handle may come to mean another.
    pub fn ask(id: DeviceId) -> Result<Self> {
        let platform = id.platform()?;
        let (name, version_text) = (id.text(CL_DEVICE_NAME)?, id.text(CL_DEVICE_VERSION)?);
        let version = parse_version(&version_text).ok_or(CL_INVALID_DEVICE)?;
        let (extensions, profile) = (id.text(CL_DEVICE_EXTENSIONS)?, id.text(CL_DEVICE_PROFILE)?);
        let description = [
            format!("CL_DEVICE_EXTENSIONS={extensions}"),
            format!("CL_DEVICE_IL_VERSION={}", intermediate_languages(id)),
            format!("CL_DEVICE_VERSION={version_text}"),
            format!("CL_DEVICE_PROFILE={profile}"),
            format!("CL_DEVICE_ADDRESS_BITS={}", id.value::<cl_uint>(CL_DEVICE_ADDRESS_BITS)?),
            format!("CL_DEVICE_IMAGE_SUPPORT={}", id.value::<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)?),
            Vec::from_iter(
                id.names_and_versions(CL_DEVICE_OPENCL_C_FEATURES).into_iter().map(|(name, _)| name),
            )
            .join(" "),
        ]
        .join("\n");

        let platform_name = platform.text(CL_PLATFORM_NAME)?;
        let listed = extensions.split_whitespace().filter(|name| MACRO_ONLY_EXTENSIONS.contains(name));
        let mut implied: Vec<String> = listed.map(|name| format!("-D{name}")).collect();
        if let Ok(size @ 1..) = id.value::<usize>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) {
            implied.push(format!("-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE={size}"));
        }
        if platform_name == POCL && version >= (3, 0) {
            implied.push("-cl-std=CL3.0".into());
        }

        // Processors of several generations share a name, and differ in their vectors.
        let lanes = id.value::<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)?;
        let (platform_version, driver) = (platform.text(CL_PLATFORM_VERSION)?, id.text(CL_DRIVER_VERSION)?);
        let identity = format!(
            "{platform_name}\n{platform_version}\n{name}\n{driver}\n{lanes}\n{description}\n{:?}",
            drivers_variables()
        );
        let dialect = Dialect { description, implied };
        Ok(Self {
            id,
            platform,
            name,
            version,
            takes_spirv: takes_spirv(id),
            builds_in_turn: platform_name == INTEL_CPU,
            dialect,
            identity,
        })
    }

    /// Whether one of the specification's options asks for something that the device does not list.
    pub fn may_refuse(&self, option: &str) -> bool {
        if let Some(wanted) = option.strip_prefix("-cl-std=CL") {
            let versions = self.id.names_and_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS);
            return versions.iter().all(|&(_, version)| {
                format!("{}.{}", version_major(version), version_minor(version)) != wanted
            });
        }
        let floats = || self.id.value::<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG).unwrap_or_default();
        option == "-cl-fp32-correctly-rounded-divide-sqrt"
            && floats() & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT == 0
    }

    /// The platform, if `clCreateProgramWithIL` is only an extension there.
    pub fn il_extension(&self) -> Option<Platform> {
        (self.version < (2, 1)).then_some(self.platform)
    }
}

impl Dialect {
    /// Those of a build that is given no options.
    pub fn options(&self) -> Result<Options, OptionError> {
        let mut options = Options::parse(&self.implied)?;
        options.set_device(&self.description)?;
        options.offer_extensions_early();
        Ok(options)
    }

    pub fn hash(&self) -> u128 {
        xxh3_128(format!("{}\n{:?}", self.description, self.implied).as_bytes())
    }
}

/// The variables of the environment that can change a driver's code. Those about its own cache cannot.
fn drivers_variables() -> BTreeMap<OsString, OsString> {
    const PREFIXES: [&str; 7] = ["CL_CONFIG_", "IGC_", "NEO", "POCL_", "RUSTICL_", "AMD_OCL_", "CLVK_"];
    let is_drivers =
        |name: &str| PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && !name.contains("CACHE");
    env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_drivers)).collect()
}

pub fn takes_spirv(id: DeviceId) -> bool {
    intermediate_languages(id).contains("SPIR-V")
}

/// A device that takes none may refuse the question.
fn intermediate_languages(id: DeviceId) -> String {
    id.text(CL_DEVICE_IL_VERSION).unwrap_or_default()
}

/// From `OpenCL MAJOR.MINOR ...`.
fn parse_version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_whitespace().nth(1)?.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}
