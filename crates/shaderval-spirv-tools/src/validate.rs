//! Contexts, and validation.

use std::ffi::{CString, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use shaderval_diagnostics::Severity;
use shaderval_engine::{BoundedDatabase, Database, LARGEST_FILE, SharedState, SourceFile, Transient};
use shaderval_options::{Format, Options, SpirvOptions, TargetEnv};

use crate::diagnostic::{Diagnostic, Position};
use crate::environment::environment;
use crate::result::SpvResult;

/// It keeps functions' results between calls. Any number of threads may validate with one at once.
pub struct Context {
    target_env: TargetEnv,
    databases: BoundedDatabase,
}

/// The header's `spv_const_binary_t`.
#[repr(C)]
pub struct Binary {
    words: *const u32,
    count: usize,
}

/// Why a module is refused.
struct Refusal {
    result: SpvResult,
    position: Position,
    message: String,
}

impl Refusal {
    fn of_call(result: SpvResult, message: &str) -> Self {
        Self { result, position: Position::default(), message: message.into() }
    }
}

#[unsafe(export_name = "shaderval_spvContextCreate")]
pub extern "C" fn spvContextCreate(env: c_int) -> *mut Context {
    let database = || Database::new(|_, _| Some(&shaderval_spirv::Spirv), SharedState::default(), None);
    let context =
        environment(env).map(|target_env| Context { target_env, databases: BoundedDatabase::new(database) });
    context.map_or(std::ptr::null_mut(), |context| Box::into_raw(Box::new(context)))
}

#[unsafe(export_name = "shaderval_spvContextDestroy")]
pub unsafe extern "C" fn spvContextDestroy(context: *mut Context) {
    // SAFETY: it came from `spvContextCreate`, and the caller gives it up.
    drop((!context.is_null()).then(|| unsafe { Box::from_raw(context) }));
}

impl Context {
    fn validate(&self, options: &SpirvOptions, bytes: &[u8]) -> Result<(), Refusal> {
        let spirv = SpirvOptions { target_env: Some(self.target_env), ..options.clone() };
        let options = Arc::new(Options { spirv, is_only_verdict: true, ..Options::default() });
        let db = self.databases.handle();
        let file = SourceFile::new(&db, Format::SpirvBinary, Transient::new(bytes.to_vec()), options);
        let report = db.report(file);
        file.contents(&db).clear();
        let Some(error) = report.diagnostics.iter().find(|fault| fault.severity == Severity::Error) else {
            return Ok(());
        };
        let position = Position { index: error.instruction_from_one() as usize, ..Position::default() };
        Err(Refusal { result: SpvResult::of(error), position, message: error.as_spirv_val_words_it() })
    }
}

/// The caller vouches for each pointer that is neither null nor misaligned.
unsafe fn validate(
    context: *const Context,
    options: *const SpirvOptions,
    binary: *const Binary,
) -> Result<(), Refusal> {
    fn is_usable<T>(pointer: *const T) -> bool {
        !pointer.is_null() && pointer.is_aligned()
    }
    if !is_usable(context) || !is_usable(options) || !is_usable(binary) {
        return Err(Refusal::of_call(SpvResult::InvalidPointer, "a pointer is null or misaligned"));
    }
    // SAFETY: they are usable.
    let (context, options, &Binary { words, count }) = unsafe { (&*context, &*options, &*binary) };
    if words.is_null() || count as u64 > LARGEST_FILE / size_of::<u32>() as u64 {
        return Err(Refusal::of_call(SpvResult::InvalidBinary, "the module is null, or larger than 256 MiB"));
    }
    // SAFETY: the caller vouches for `count` words. Read as bytes, they may have any alignment.
    let bytes = unsafe { std::slice::from_raw_parts(words.cast(), count * size_of::<u32>()) };
    let bug = |_| Err(Refusal::of_call(SpvResult::Internal, "shaderval failed, which is a bug"));
    catch_unwind(AssertUnwindSafe(|| context.validate(options, bytes))).unwrap_or_else(bug)
}

#[unsafe(export_name = "shaderval_spvValidateWithOptions")]
pub unsafe extern "C" fn spvValidateWithOptions(
    context: *const Context,
    options: *const SpirvOptions,
    binary: *const Binary,
    diagnostic: *mut *mut Diagnostic,
) -> SpvResult {
    // SAFETY: the pointers are the caller's.
    let refusal = unsafe { validate(context, options, binary) }.err();
    let result = refusal.as_ref().map_or(SpvResult::Success, |refusal| refusal.result);
    if !diagnostic.is_null() {
        let create = |Refusal { position, message, .. }| {
            Diagnostic::create(position, CString::new(message).unwrap_or_default())
        };
        // SAFETY: the caller passes a place for the diagnostic.
        unsafe { diagnostic.write_unaligned(refusal.map_or(std::ptr::null_mut(), create)) };
    }
    result
}

#[unsafe(export_name = "shaderval_spvValidate")]
pub unsafe extern "C" fn spvValidate(
    context: *const Context,
    binary: *const Binary,
    diagnostic: *mut *mut Diagnostic,
) -> SpvResult {
    // SAFETY: the pointers are the caller's.
    unsafe { spvValidateWithOptions(context, &SpirvOptions::default(), binary, diagnostic) }
}

#[unsafe(export_name = "shaderval_spvValidateBinary")]
pub unsafe extern "C" fn spvValidateBinary(
    context: *const Context,
    words: *const u32,
    count: usize,
    diagnostic: *mut *mut Diagnostic,
) -> SpvResult {
    // SAFETY: the pointers are the caller's.
    unsafe { spvValidate(context, &Binary { words, count }, diagnostic) }
}
