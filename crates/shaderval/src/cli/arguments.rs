//! The commands and their flags.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, Parser, ValueEnum};
use shaderval_core::Setup;
use shaderval_diagnostics::{LEVELS, Severity};
use shaderval_options::{Format, Options, SettingKind};
use shaderval_project::{ConfigChoice, Flags, Gate, Outcome, Paths, Plan};

// The headings of the help. What most users need comes before them.
const FILES: &str = "Files and configuration";
const BUILDS: &str = "Build systems";
const WORK: &str = "Threads and cache";

/// One fast, incremental validator for SPIR-V, WGSL and DXIL.
#[derive(Parser)]
#[command(name = "shaderval", version, args_override_self = true)]
pub enum Command {
    /// Validate files and folders
    Check(Box<Check>),
    /// Look at this folder, and write a shaderval.toml for it
    Init,
    /// Print the JSON schema of shaderval.toml
    Schema,
    /// Format WGSL and WESL files in place
    #[cfg(feature = "wgsl")]
    Fmt(Fmt),
    /// Write one permutation of a WGSL or WESL file as plain WGSL, with all that it imports
    #[cfg(feature = "wgsl")]
    Expand(Expand),
    /// Serve an editor, over standard input and output
    Lsp(Lsp),
    /// Show the stages that each function may run in, and each entry point's call graph
    Stages(Stages),
    /// Show the features, extensions and limits that each entry point needs of a device
    Requires(Requires),
    /// Show each entry point's bindings, inputs, outputs and constants, and the layout of its buffers
    Reflect(Survey<ReflectFormat>),
    /// Show what changed in interfaces, needs and size, and fail if a host or a device might not serve the new shaders
    Diff(Diff),
    /// Measure how fast your shaders are checked, also by spirv-val or naga if one is on the PATH
    Bench(Survey),
    /// List the permutations that shaderval.toml declares, each as a path and flags
    #[cfg(feature = "wgsl")]
    Permutations(Permutations),
    /// List the pipelines that the patterns of shaderval.toml make
    Pipelines(Survey),
    /// List the devices that --device knows by name
    Devices,
    /// Show what a rule requires, with a failing and a passing example
    Explain {
        /// A rule's name, a VUID, or DXC's name for a rule
        rule: String,
    },
    /// List every rule
    Rules {
        #[arg(long, default_value = "human")]
        format: ListFormat,
    },
    /// Look after the cache
    Cache {
        action: CacheAction,
        #[command(flatten)]
        flags: CacheFlags,
    },
    /// Check DXIL containers, and write the digest of each valid one in place
    #[cfg(feature = "dxil")]
    Sign(Sign),
    /// Behave as `dxv FILE [-o OUT]` does; so does the binary under that name
    #[cfg(feature = "dxil")]
    Dxv { arguments: Vec<OsString> },
    /// Behave as spirv-val does; so does the binary under that name
    SpirvVal { arguments: Vec<OsString> },
}

impl Command {
    /// Ends the process if the arguments are wrong, or ask for help.
    pub fn of(arguments: Vec<OsString>) -> Self {
        // Describing every command's flags to clap takes longer than checking a small shader.
        if arguments.get(1).is_some_and(|name| name == "check") {
            let mut parser = Check::augment_args(clap::Command::new("check").args_override_self(true));
            let matches = parser.try_get_matches_from_mut(&arguments[1..]);
            std::mem::forget(parser);
            if let Ok(check) = matches.and_then(|mut matches| Check::from_arg_matches_mut(&mut matches)) {
                return Self::Check(Box::new(check));
            }
        }
        Self::parse_from(arguments)
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum CacheAction {
    /// Show its folder and its size
    Stats,
    /// Remove all that shaderval wrote there
    Clean,
    /// Read it whole, and remove what is damaged
    Verify,
}

#[derive(Args, Clone)]
pub struct CacheFlags {
    /// The cache's folder [default: SHADERVAL_CACHE_DIR, else in the platform's cache folder]
    #[arg(long, value_name = "DIR", help_heading = WORK)]
    pub cache_dir: Option<PathBuf>,
    /// The cache's limit, in bytes or with K, M or G
    #[arg(long, value_name = "SIZE", env = "SHADERVAL_CACHE_SIZE", default_value_t = Setup::DEFAULT_CACHE_LIMIT, value_parser = size, help_heading = WORK)]
    pub cache_size: u64,
}

fn size(text: &str) -> Result<u64, String> {
    let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let unit = unit.trim().to_lowercase();
    let power = ["", "k", "m", "g"].iter().position(|&prefix| prefix == unit.trim_end_matches(['b', 'i']));
    let scale = power.map(|power| 1024u64.pow(power as u32));
    let bytes = digits.parse::<u64>().ok().zip(scale).and_then(|(count, scale)| count.checked_mul(scale));
    bytes.ok_or_else(|| "expected a size such as 500M or 2G".to_owned())
}

#[derive(Args, Clone)]
pub struct ConfigFlags {
    /// Use this configuration for all files, in place of the nearest shaderval.toml
    #[arg(long, value_name = "FILE", help_heading = FILES)]
    pub config: Option<PathBuf>,
    /// Read no shaderval.toml
    #[arg(long, conflicts_with = "config", help_heading = FILES)]
    pub no_config: bool,
    /// Files with no shaderval.toml above them, as in a build folder, take the one that applies in this folder
    #[arg(long, value_name = "DIR", help_heading = FILES)]
    pub config_from: Option<PathBuf>,
    /// A folder outside the project in which any file may be read and quoted
    #[arg(long, value_name = "DIR", help_heading = FILES)]
    pub source_root: Vec<PathBuf>,
    #[arg(skip)]
    pub gate: Gate,
}

#[derive(Args)]
pub struct Inputs {
    /// Files and folders; `-` is standard input, and `@FILE` a list of arguments, one a line
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The files' format, whatever their first bytes and extensions say
    #[arg(long, value_parser = languages(), ignore_case = true, help_heading = FILES)]
    pub language: Option<Format>,
    /// The name of standard input, whose extension tells its format
    #[arg(long, value_name = "PATH", help_heading = FILES)]
    pub stdin_name: Option<PathBuf>,
    /// In folders, also take the shaders inside other files: C arrays, bgfx's wrapper, marked WGSL literals
    #[arg(long, help_heading = FILES)]
    pub embedded: bool,
    /// Apply `include` and `exclude` to files that are named, too
    #[arg(long, help_heading = FILES)]
    pub force_exclude: bool,
}

#[derive(Args)]
pub struct Check {
    /// How to write the reports
    #[arg(long, default_value = "human")]
    pub format: ReportFormat,
    /// Check again on every change
    #[arg(long, conflicts_with_all = ["write_baseline", "depfile", "stamp", "host_structs"])]
    pub watch: bool,
    /// Apply the fixes that cannot change a shader's meaning, then report what is left
    #[arg(long, conflicts_with = "watch")]
    pub fix: bool,
    /// In place of each fault: counts by rule and by folder, and the files that were not fully checked
    #[arg(long, conflicts_with = "watch")]
    pub summary: bool,
    #[command(flatten)]
    pub severities: SeverityFlags,
    /// Report only the faults that this file does not hold
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Record the present faults in this file, in place of reporting them
    #[arg(long, value_name = "FILE")]
    pub write_baseline: Option<PathBuf>,
    #[command(flatten)]
    pub options: OptionFlags,
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub config: ConfigFlags,
    /// Write what the reports depend on, for Make or Ninja
    #[arg(long, value_name = "FILE", help_heading = BUILDS)]
    pub depfile: Option<PathBuf>,
    /// Touch this file on success, and remove it on failure
    #[arg(long, value_name = "FILE", help_heading = BUILDS)]
    pub stamp: Option<PathBuf>,
    /// On success, keep this .h, .rs or .ts file current with what `reflect` writes for the host's structs
    #[arg(long, value_name = "FILE", help_heading = BUILDS)]
    pub host_structs: Option<PathBuf>,
    /// Threads [default: all cores]
    #[arg(long, short, value_name = "N", help_heading = WORK)]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub cache: CacheFlags,
    /// Neither read nor write the cache
    #[arg(long, help_heading = WORK)]
    pub no_cache: bool,
    /// Show counters of the work done
    #[arg(long, help_heading = WORK)]
    pub stats: bool,
    /// Check every reused function again, and fail if the results differ
    #[arg(long, hide = true, env = "SHADERVAL_AUDIT", value_parser = clap::builder::FalseyValueParser::new())]
    pub audit: bool,
}

#[derive(Args, Clone)]
pub struct Lsp {
    /// Some editors pass this; there is no other transport
    #[arg(long, hide = true)]
    pub stdio: bool,
    /// End when this process does
    #[arg(long = "clientProcessId", value_name = "PID")]
    pub client_process: Option<u32>,
    #[command(flatten)]
    pub config: ConfigFlags,
    #[command(flatten)]
    pub severities: SeverityFlags,
    #[command(flatten)]
    pub options: OptionFlags,
}

#[cfg(feature = "wgsl")]
#[derive(Args)]
pub struct Fmt {
    #[command(flatten)]
    pub inputs: Inputs,
    /// Write nothing, list the files that would change, and fail if there are any
    #[arg(long)]
    pub check: bool,
    #[command(flatten)]
    pub config: ConfigFlags,
}

#[cfg(feature = "wgsl")]
#[derive(Args)]
pub struct Expand {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub config: ConfigFlags,
    #[command(flatten)]
    pub options: OptionFlags,
}

#[derive(Args)]
pub struct Stages {
    #[command(flatten)]
    pub inputs: Inputs,
    /// How to write the result
    #[arg(long, default_value = "human")]
    pub format: GraphFormat,
    #[command(flatten)]
    pub config: ConfigFlags,
    #[command(flatten)]
    pub options: OptionFlags,
}

/// The arguments of a command that describes files.
#[derive(Args)]
pub struct Survey<F: OutputFormat = ListFormat> {
    #[command(flatten)]
    pub inputs: Inputs,
    /// How to write the result
    #[arg(long, default_value = "human")]
    pub format: F,
    #[command(flatten)]
    pub flags: SurveyFlags,
}

/// The flags that say how files are read and described.
#[derive(Args)]
pub struct SurveyFlags {
    /// Threads [default: all cores]
    #[arg(long, short, value_name = "N", help_heading = WORK)]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub config: ConfigFlags,
    #[command(flatten)]
    pub cache: CacheFlags,
    /// Neither read nor write the cache
    #[arg(long, help_heading = WORK)]
    pub no_cache: bool,
    #[command(flatten)]
    pub options: OptionFlags,
}

#[derive(Args)]
pub struct Diff {
    /// A shader, a folder, or a .json file that `reflect` wrote
    pub old: PathBuf,
    /// The later version, in any of those forms
    pub new: PathBuf,
    /// How to write the result
    #[arg(long, default_value = "human")]
    pub format: DiffFormat,
    #[command(flatten)]
    pub flags: SurveyFlags,
}

#[cfg(feature = "wgsl")]
#[derive(Args)]
pub struct Permutations {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub config: ConfigFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Human,
    Short,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphFormat {
    Human,
    Json,
    Dot,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ListFormat {
    Human,
    Json,
}

/// The values of a `--format`.
pub trait OutputFormat: ValueEnum + Send + Sync + 'static {}

impl<F: ValueEnum + Send + Sync + 'static> OutputFormat for F {}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReflectFormat {
    Human,
    Json,
    Cpp,
    Rust,
    Ts,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DiffFormat {
    Human,
    Json,
    Markdown,
}

fn languages() -> impl TypedValueParser<Value = Format> {
    let names = Format::EXTENSIONS.map(|(extension, _)| extension);
    PossibleValuesParser::new(names).map(|name| Format::from_extension(&name).unwrap_or(Format::SpirvBinary))
}

/// Implements clap's traits for flags that are made from a table.
macro_rules! table_flags {
    ($type:ty, $arguments:ident, $from_matches:ident) => {
        impl Args for $type {
            fn augment_args(command: clap::Command) -> clap::Command {
                command.args($arguments())
            }

            fn augment_args_for_update(command: clap::Command) -> clap::Command {
                Self::augment_args(command)
            }
        }

        impl FromArgMatches for $type {
            fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
                Ok(Self($from_matches(matches)))
            }

            fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
                Self::from_arg_matches(matches).map(|flags| *self = flags)
            }
        }
    };
}

/// The validation options that were given, by name, with their values as typed.
#[derive(Clone, Default)]
pub struct OptionFlags(pub Vec<(&'static str, String)>);
table_flags!(OptionFlags, option_arguments, given_options);

fn option_arguments() -> impl Iterator<Item = Arg> {
    Options::SETTINGS.into_iter().flat_map(|(heading, settings)| {
        settings.iter().map(move |setting| {
            let argument = Arg::new(setting.name).long(setting.name).help(setting.help).help_heading(heading);
            // Nearly every user of SPIR-V needs this one, and few need the rest of its heading.
            let argument = if setting.name == "target-env" { argument.help_heading(None) } else { argument };
            match setting.kind {
                SettingKind::Switch(_) => {
                    argument.action(ArgAction::Set).num_args(0).default_missing_value("true")
                }
                SettingKind::Limit(_) => argument.value_name("N"),
                SettingKind::Value(name, _) | SettingKind::Path(name, _) => {
                    argument.value_name(name).action(ArgAction::Append)
                }
            }
        })
    })
}

fn given_options(matches: &ArgMatches) -> Vec<(&'static str, String)> {
    let values =
        |name| matches.get_many::<String>(name).into_iter().flatten().map(move |value| (name, value.clone()));
    Options::settings().flat_map(|setting| values(setting.name)).collect()
}

/// Rules with their new severities, in the order given. `None` silences a rule.
#[derive(Clone, Default)]
pub struct SeverityFlags(pub Vec<(String, Option<Severity>)>);
table_flags!(SeverityFlags, severity_arguments, given_severities);

fn severity_arguments() -> [Arg; 3] {
    LEVELS.map(|level| {
        Arg::new(level.name).long(level.name).value_name("RULE").action(ArgAction::Append).help(level.help)
    })
}

fn given_severities(matches: &ArgMatches) -> Vec<(String, Option<Severity>)> {
    let mut given = Vec::new();
    for level in LEVELS {
        let positions = matches.indices_of(level.name).into_iter().flatten();
        let rules = matches.get_many::<String>(level.name).into_iter().flatten();
        given.extend(positions.zip(rules).map(|(position, rule)| (position, rule.clone(), level.severity)));
    }
    given.sort();
    given.into_iter().map(|(_, rule, severity)| (rule, severity)).collect()
}

impl ConfigFlags {
    /// Joins these flags and the others into what a plan is made from.
    pub fn with(&self, options: &OptionFlags, severities: &SeverityFlags) -> Flags {
        let config = match &self.config {
            Some(path) => ConfigChoice::File(path.clone()),
            None if self.no_config => ConfigChoice::Nothing,
            None => ConfigChoice::Nearest,
        };
        for folder in &self.source_root {
            self.gate.allow_reading(folder);
        }
        Flags {
            config,
            config_from: self.config_from.clone(),
            cache: None,
            gate: self.gate.clone(),
            options: shaderval_project::OptionFlags(options.0.clone()),
            severities: severities.0.clone(),
        }
    }
}

impl Inputs {
    pub fn asked(&self) -> Paths<'_> {
        Paths {
            paths: &self.paths,
            language: self.language,
            stdin_name: self.stdin_name.as_deref(),
            force_exclude: self.force_exclude,
            embedded: self.embedded,
        }
    }

    pub fn plan(&self, flags: &Flags) -> Outcome<Plan> {
        Plan::new(self.asked(), flags)
    }
}

impl Check {
    pub fn flags(&self) -> Flags {
        let cache =
            self.cache.folder().filter(|_| !self.no_cache).map(|folder| (folder, self.cache.cache_size));
        Flags { cache, ..self.config.with(&self.options, &self.severities) }
    }
}

impl Lsp {
    pub fn flags(&self) -> Flags {
        self.config.with(&self.options, &self.severities)
    }
}

impl SurveyFlags {
    pub fn plan(&self, paths: Paths<'_>) -> Outcome<Plan> {
        Plan::new(paths, &self.config.with(&self.options, &SeverityFlags::default()))
    }
}

impl<F: OutputFormat> Survey<F> {
    pub fn plan(&self) -> Outcome<Plan> {
        self.flags.plan(self.inputs.asked())
    }
}

#[derive(clap::Args)]
pub struct Requires {
    #[command(flatten)]
    pub survey: Survey,
    /// With --format json, end with a line for the least device that runs all the files, as the human form does
    #[arg(long)]
    pub union: bool,
}

#[cfg(feature = "dxil")]
#[derive(Args)]
pub struct Sign {
    #[command(flatten)]
    pub inputs: Inputs,
    #[command(flatten)]
    pub config: ConfigFlags,
}
