//! What a file is checked under.

use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use shaderval_diagnostics::{LEVELS, Severities, Severity};
use shaderval_engine::Key;
use shaderval_options::{
    Dialect, Format, Options as EngineOptions, Permutations, Preprocessor, SpirvOptions, normal,
};
use shaderval_pipeline::device::{Device, Profiles};
use shaderval_pipeline::layout::Layout;

use super::error::{Error, ErrorKind};
use crate::detect::Hint;
use crate::host_layout::HostLayout;
use crate::pipeline::adopt_devices;

/// The options that can change a verdict, such as the target environment. A clone is cheap.
///
/// ```
/// use shaderval_core::{Dialect, Options, Severity};
///
/// let mut options = Options::default();
/// options.spirv().scalar_block_layout = true;
/// options.set_dialect(Dialect::Wgpu).set_feature("SHADOWS", true).add_device("vulkan1.3")?;
/// options.set_severity("unsupported", Some(Severity::Warning))?;
/// # Ok::<(), shaderval_core::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options(Arc<Shared>);

#[derive(Clone, Debug, Default)]
struct Shared {
    given: Given,
    /// It is made at the first check, and dropped at each change.
    prepared: OnceLock<Prepared>,
    /// The devices with the features that the engine enables, if it states any. It lasts as `prepared` does.
    enabled_devices: OnceLock<Vec<Arc<Device>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Given {
    engine: Arc<EngineOptions>,
    // These three apply after the cache, so they enter no key.
    severities: Severities,
    devices: Vec<Arc<Device>>,
    layout: Option<Arc<HostLayout>>,
}

/// What the engine gets: the given options, with what devices and severities imply.
#[derive(Clone, Debug)]
pub(super) struct Prepared {
    pub options: Arc<EngineOptions>,
    pub key: Key,
}

impl PartialEq for Options {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.given == other.0.given
    }
}

impl Eq for Options {}

impl Options {
    fn given_mut(&mut self) -> &mut Given {
        let shared = Arc::make_mut(&mut self.0);
        shared.prepared.take();
        shared.enabled_devices.take();
        &mut shared.given
    }

    /// Sets an option by the name of its flag, such as `target-env`. A switch takes `true` or `false`.
    ///
    /// `allow`, `warn` and `deny` take a rule. No file is read, so `device` takes what [`Self::add_device`] does, and
    /// `layout` takes the JSON itself.
    pub fn set(&mut self, name: &str, value: &str) -> Result<&mut Self, Error> {
        let name = name.trim_start_matches('-');
        if let Some(level) = LEVELS.iter().find(|level| level.name == name) {
            return self.set_severity(value, level.severity);
        }
        match name {
            "device" => self.add_device(value),
            "layout" => Layout::parse(value).map(|layout| self.set_layout(layout)).map_err(|cause| {
                Error::new(ErrorKind::Layout, format!("a layout is given as its text, but {cause}"))
            }),
            _ => {
                let is_known = EngineOptions::settings().any(|setting| setting.name == name);
                let kind = if is_known { ErrorKind::InvalidValue } else { ErrorKind::UnknownOption };
                self.engine_mut().set(name, value).map_err(|message| Error::new(kind, message))?;
                Ok(self)
            }
        }
    }

    /// The target environment, the layout rules and the other options that spirv-val has.
    pub fn spirv(&mut self) -> &mut SpirvOptions {
        &mut self.engine_mut().spirv
    }

    /// Checks SPIR-V as specialised with this number or Boolean.
    pub fn set_spec_constant(&mut self, id: u32, value: impl Display) -> &mut Self {
        self.engine_mut().spec_constants.insert(id, value.to_string());
        self
    }

    /// Chooses between standard WGSL and that of wgpu.
    pub fn set_dialect(&mut self, dialect: Dialect) -> &mut Self {
        let wgsl = &mut self.engine_mut().wgsl;
        (wgsl.dialect, wgsl.naga) = (dialect, None);
        self
    }

    /// Follows the `#` directives of WGSL. naga_oil's also choose wgpu's dialect.
    pub fn set_preprocessor(&mut self, preprocessor: Preprocessor) -> &mut Self {
        self.engine_mut().set_preprocessor(preprocessor);
        self
    }

    /// Sets a feature for `@if` or `#ifdef`.
    pub fn set_feature(&mut self, name: &str, is_on: bool) -> &mut Self {
        self.engine_mut().wesl.features.insert(name.into(), is_on);
        self
    }

    /// Gives an override, named or by its `@id`, a value, and applies the rules of pipeline creation.
    pub fn set_override(&mut self, name: &str, value: f64) -> &mut Self {
        let wgsl = &mut self.engine_mut().wgsl;
        wgsl.pipeline = true;
        wgsl.overrides.insert(name.into(), value.to_string());
        self
    }

    /// Says where the WESL paths that begin with `name` start.
    pub fn set_package(&mut self, name: &str, folder: impl AsRef<Path>) -> &mut Self {
        self.engine_mut().wesl.packages.insert(name, normal(folder.as_ref()));
        self
    }

    /// Changes the severity of a rule, a code or a VUID. `None` silences it. A later call prevails.
    pub fn set_severity(&mut self, rule: &str, severity: Option<Severity>) -> Result<&mut Self, Error> {
        self.given_mut()
            .severities
            .set(rule, severity)
            .map_err(|cause| Error::new(ErrorKind::Rule, cause))?;
        Ok(self)
    }

    /// Also checks against a device that is known by name, such as `webgpu`, `vulkan1.3` or `android-2022`.
    pub fn add_device(&mut self, name: &str) -> Result<&mut Self, Error> {
        let unknown = || {
            Error::new(ErrorKind::Device, format!("no device is named `{name}`; add a profile by its text"))
        };
        Ok(self.add_loaded_device(Device::named(name).ok_or_else(unknown)?.into()))
    }

    /// Also checks against a device, given as the JSON of a Vulkan profile or a WebGPU adapter. `name` picks one of several profiles.
    pub fn add_profile(&mut self, json: &str, name: Option<&str>) -> Result<&mut Self, Error> {
        let mut elsewhere =
            |required: &str| Err(format!("it requires the profile `{required}`, which it lacks"));
        let json = json.trim_start_matches('\u{FEFF}');
        let device = Profiles::parse(json).and_then(|profiles| profiles.device(name, &mut elsewhere));
        Ok(self.add_loaded_device(device.map_err(|cause| Error::new(ErrorKind::Device, cause))?.into()))
    }

    /// Also checks against the host's bindings, push constants and attributes.
    pub fn set_layout(&mut self, layout: impl Into<Arc<Layout>>) -> &mut Self {
        self.set_loaded_layout(HostLayout::new(Arc::unwrap_or_clone(layout.into())).into())
    }

    #[doc(hidden)]
    pub fn set_loaded_layout(&mut self, layout: Arc<HostLayout>) -> &mut Self {
        self.given_mut().layout = Some(layout);
        self
    }

    /// Checks WESL and preprocessed WGSL under every combination of these features, as a `[[permutations]]` table
    /// with `vary` does. If they make more than `limit` distinct shaders, a sample is checked.
    pub fn vary<'a>(&mut self, features: impl IntoIterator<Item = &'a str>, limit: u32) {
        let table = Permutations {
            vary: features.into_iter().map(str::to_owned).collect(),
            limit: Some(limit.max(1)),
            ..Permutations::default()
        };
        self.engine_mut().wesl.permutations.push(table.into());
    }

    /// These options, with reports that also describe the entry points, for reflection and for linking stages.
    pub fn describing(&self) -> Self {
        let mut options = self.clone();
        if !self.engine().describes {
            options.engine_mut().describes = true;
        }
        options
    }

    /// As [`Self::describing`], for a file that is a stage of a pipeline.
    #[doc(hidden)]
    pub fn linking(&self) -> Self {
        let mut options = self.describing();
        if !self.engine().is_linked {
            options.engine_mut().is_linked = true;
        }
        options
    }

    pub(super) fn layout(&self) -> Option<&HostLayout> {
        self.0.given.layout.as_deref()
    }

    fn prepared(&self) -> &Prepared {
        self.0.prepared.get_or_init(|| {
            let Given { engine, severities, devices, layout } = &self.0.given;
            let mut options = Arc::clone(engine);
            for rule in severities.named() {
                Arc::make_mut(&mut options).ask_for(rule);
            }
            if engine.pipeline.link || layout.is_some() || !devices.is_empty() {
                let options = Arc::make_mut(&mut options);
                adopt_devices(&mut options.spirv, devices);
                if devices.iter().any(|device| device.is_in_browsers()) {
                    options.wgsl.hold_for_browsers();
                }
                options.omits_members |= !engine.describes && !engine.pipeline.link && layout.is_none();
                options.describes = true;
                options.is_linked |= engine.pipeline.link;
                options.pipeline = Default::default();
            }
            Prepared { key: Key::of(&options), options }
        })
    }

    /// What the engine gets for one file. A file that is linked with its imports must know where it is.
    pub(super) fn for_file(&self, path: &Path, hint: Hint) -> Prepared {
        let prepared = self.prepared();
        let wesl = &prepared.options.wesl;
        let Some(format) = hint.named_format().filter(|&format| wesl.root.is_none() && wesl.links(format))
        else {
            return prepared.clone();
        };
        let mut options = EngineOptions::clone(&prepared.options);
        options.wesl.set_root(normal(path), format);
        Prepared { key: Key::of(&options), options: options.into() }
    }
}

/// These give shaderval's other crates its unstable types.
#[doc(hidden)]
impl Options {
    /// Whether these options take a file as plain WGSL, with no imports.
    pub(super) fn takes_as_plain_wgsl(&self, hint: Hint) -> bool {
        let wesl = &self.engine().wesl;
        hint.named_format() == Some(Format::Wgsl) && wesl.root.is_none() && !wesl.links(Format::Wgsl)
    }

    /// The options that link a `.wgsl` file with its imports, if these do not and it has WESL's syntax.
    pub fn linking_wesl_in(&self, path: &Path, hint: Hint, bytes: &[u8]) -> Option<Self> {
        (self.takes_as_plain_wgsl(hint) && crate::languages::uses_wesl(bytes)).then(|| {
            let mut options = self.clone();
            options.engine_mut().wesl.set_root(normal(path), Format::Wgsl);
            options
        })
    }

    pub fn engine(&self) -> &Arc<EngineOptions> {
        &self.0.given.engine
    }

    pub fn engine_mut(&mut self) -> &mut EngineOptions {
        Arc::make_mut(&mut self.given_mut().engine)
    }

    pub fn severities(&self) -> &Severities {
        &self.0.given.severities
    }

    pub fn devices(&self) -> &[Arc<Device>] {
        let Given { devices, engine, .. } = &self.0.given;
        match &engine.pipeline.enabled_features[..] {
            [] => devices,
            features => self
                .0
                .enabled_devices
                .get_or_init(|| devices.iter().map(|device| device.with_enabled(features).into()).collect()),
        }
    }

    pub fn add_loaded_device(&mut self, device: Arc<Device>) -> &mut Self {
        if !self.devices().contains(&device) {
            self.given_mut().devices.push(device);
        }
        self
    }
}
