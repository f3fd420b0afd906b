//! Opens Vulkan's loader, and collects what the validation layers say.

use std::ffi::{CStr, c_void};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use ash::{ext, khr, vk};

const NO_VULKAN: &str = "cannot start Vulkan. Put `tests/run --exec` before the command to install lavapipe, \
                         the loader and the validation layers, and use them";
const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Whether Khronos's layers check every call. Each of their warnings and errors is then returned as an error.
#[derive(Clone, Copy, PartialEq)]
pub enum Validation {
    Off,
    On,
}

type Messages = Mutex<Vec<String>>;

pub(crate) struct Instance {
    pub raw: ash::Instance,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    /// Boxed, since the messenger has its address.
    messages: Box<Messages>,
    loader: ash::Entry,
}

impl Instance {
    pub fn open(validation: Validation) -> Result<Self> {
        // SAFETY: the library of that name is Vulkan's loader.
        let loader = unsafe { ash::Entry::load() }.context(NO_VULKAN)?;
        let raw = create(&loader, validation).context(NO_VULKAN)?;
        let mut instance = Self { raw, messenger: None, messages: Box::default(), loader };
        if validation == Validation::On {
            instance.messenger = Some(instance.listen()?);
        }
        Ok(instance)
    }

    /// Fails if the layers have said anything since the last check.
    pub fn check(&self) -> Result<()> {
        let messages = std::mem::take(&mut *self.messages.lock().expect("no holder of the lock panics"));
        ensure!(messages.is_empty(), "the validation layers say: {}", messages.join("\n"));
        Ok(())
    }

    fn listen(&self) -> Result<vk::DebugUtilsMessengerEXT> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Type};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data((&raw const *self.messages).cast_mut().cast());
        // SAFETY: the messages outlive the messenger.
        Ok(unsafe { self.debug_utils().create_debug_utils_messenger(&info, None) }?)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.loader, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: the device that owns this instance is destroyed already.
        unsafe {
            if let Some(messenger) = self.messenger {
                self.debug_utils().destroy_debug_utils_messenger(messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

fn create(loader: &ash::Entry, validation: Validation) -> Result<ash::Instance> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut extensions = Vec::new();

    // The loader hides drivers on Metal from programs that do not ask for them.
    // SAFETY: the call takes no pointer.
    let offered = unsafe { loader.enumerate_instance_extension_properties(None) }?;
    if offered.iter().any(|it| it.extension_name_as_c_str() == Ok(khr::portability_enumeration::NAME)) {
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }

    // The layers would fall silent after ten messages of a kind, and the eleventh faulty module would pass.
    let (layers, off) = ([LAYER.as_ptr()], vk::FALSE.to_ne_bytes());
    let no_limit = vk::LayerSettingEXT::default()
        .layer_name(LAYER)
        .setting_name(c"enable_message_limit")
        .ty(vk::LayerSettingTypeEXT::BOOL32)
        .values(&off);
    let settings = [vk::LayerSettingEXT { value_count: 1, ..no_limit }];
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    if validation == Validation::On {
        extensions.extend([ext::debug_utils::NAME.as_ptr(), ext::layer_settings::NAME.as_ptr()]);
        info = info.enabled_layer_names(&layers).push_next(&mut settings);
    }
    // SAFETY: every name is a static C string.
    Ok(unsafe { loader.create_instance(&info.enabled_extension_names(&extensions), None) }?)
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layers pass a valid message, and the pointer that `listen` gave them.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    messages.lock().expect("no holder of the lock panics").push(text);
    // The layers then fail the call, and keep it from the driver, which it could crash.
    vk::TRUE
}
