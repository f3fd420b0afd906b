//! The native part of the Python package. It trades only in plain values, from which `spvc/` builds the classes that
//! users see, so that those compare, print and pickle as Python's own do.

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _native {
    use std::path::PathBuf;

    use parking_lot::Mutex;
    use pyo3::prelude::*;
    use pyo3::types::PyBytes;
    use spvc_db::{Reflection, Request, Style};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The lock is taken only once the GIL is released, so that waiting for it holds up no other thread.
    #[pyclass(frozen, module = "spvc._native")]
    struct Compiler(Mutex<spvc_db::Compiler>);

    #[pyclass(frozen, get_all, module = "spvc._native")]
    struct Compiled {
        spirv: Option<Py<PyBytes>>,
        kernels: Vec<String>,
        build_options: Vec<String>,
        /// JSON.
        reflection: Option<String>,
        /// Each as JSON and as text.
        diagnostics: Vec<(String, String)>,
        functions_compiled: usize,
    }

    #[pymethods]
    impl Compiler {
        #[new]
        fn new(reads_disk: bool) -> Self {
            Self(Mutex::new(spvc_db::Compiler::new(reads_disk)))
        }

        fn set_file(&self, py: Python, path: PathBuf, contents: Option<&[u8]>) {
            py.detach(|| self.0.lock().set_file(path, contents.map(Vec::from)));
        }

        fn compile(
            &self,
            py: Python,
            source: &[u8],
            name: Option<PathBuf>,
            options: Vec<String>,
            device: Option<&str>,
        ) -> Compiled {
            let (compilation, compiled) = py.detach(|| {
                let compiled = self.0.lock().compile(Request { source, name, options, device });
                (compiled.compilation.clone(), describe(&compiled))
            });
            let spirv = compilation.modules.first().map(|module| PyBytes::new(py, &module.bytes).unbind());
            Compiled { spirv, ..compiled }
        }

        /// Frees the work that it remembers. Dropping it would do that with the GIL held.
        fn clear(&self, py: Python) {
            py.detach(|| *self.0.lock() = spvc_db::Compiler::new(false));
        }
    }

    /// All but the module's bytes, which need the GIL.
    fn describe(spvc_db::Compiled { compilation, functions_compiled, .. }: &spvc_db::Compiled) -> Compiled {
        let module = compilation.modules.first();
        let show = |found: &spvc_db::Diagnostic| {
            (serde_json::to_string(&found.json()).expect("it has no maps"), found.render(Style::Plain))
        };
        Compiled {
            spirv: None,
            kernels: module
                .iter()
                .flat_map(|module| &module.kernels)
                .map(|kernel| kernel.name.clone())
                .collect(),
            build_options: module.map(|module| module.requirements.build_options.clone()).unwrap_or_default(),
            reflection: module.and_then(|module| module.reflect(Reflection::Json, "")),
            diagnostics: compilation.shown_diagnostics().iter().map(show).collect(),
            functions_compiled: *functions_compiled,
        }
    }
}
