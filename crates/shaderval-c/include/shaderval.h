// shaderval: one fast, incremental validator for SPIR-V, WGSL and DXIL.
//
// Generated from crates/shaderval-c by `cargo xtask docs`. Do not edit.
//
// Pointers. A null or misaligned pointer gets an error code, unless null is said to be allowed. Any other must point to
// what its type says. Strings are UTF-8, and end with a zero. `bytes` may have any alignment. Nothing that you pass is
// kept after the call, except a setup's `user`.
//
// Ownership. You own each handle that a function makes, until you pass it to its `_destroy` function, which takes null
// too. No other thread may be using it then. A call that fails leaves null in place of a handle.
//
// Failures. No panic or exception leaves a function. As in any Rust library, running out of memory ends the process.

#ifndef SHADERVAL_H
#define SHADERVAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a function returns. `shaderval_last_error` words each result that is negative.
typedef enum shaderval_result {
  SHADERVAL_OK = 0,
  // The check ran, and the report has an error. So has that of a truncated shader.
  SHADERVAL_INVALID_SHADER = 1,
  SHADERVAL_ERROR_NULL = -1,
  SHADERVAL_ERROR_MISALIGNED = -2,
  // A wrong option, text that is not UTF-8, or a size that no buffer has.
  SHADERVAL_ERROR_ARGUMENT = -3,
  // There is no such file, or no such diagnostic.
  SHADERVAL_ERROR_NOT_FOUND = -4,
  // A bug in shaderval.
  SHADERVAL_ERROR_INTERNAL = -5,
} shaderval_result;

typedef enum shaderval_resource_kind {
  SHADERVAL_RESOURCE_SAMPLER,
  SHADERVAL_RESOURCE_TEXTURE,
  SHADERVAL_RESOURCE_COMBINED,
  SHADERVAL_RESOURCE_STORAGE_TEXTURE,
  SHADERVAL_RESOURCE_UNIFORM_TEXELS,
  SHADERVAL_RESOURCE_STORAGE_TEXELS,
  SHADERVAL_RESOURCE_UNIFORM_BUFFER,
  SHADERVAL_RESOURCE_STORAGE_BUFFER,
  SHADERVAL_RESOURCE_INPUT_ATTACHMENT,
  SHADERVAL_RESOURCE_ACCELERATION_STRUCTURE,
  SHADERVAL_RESOURCE_EXTERNAL_TEXTURE,
  SHADERVAL_RESOURCE_TENSOR,
} shaderval_resource_kind;

typedef enum shaderval_need_kind {
  SHADERVAL_NEED_VERSION,
  SHADERVAL_NEED_CAPABILITY,
  SHADERVAL_NEED_EXTENSION,
  SHADERVAL_NEED_FEATURE,
  SHADERVAL_NEED_LIMIT,
  // No device allows what the shader does.
  SHADERVAL_NEED_IMPOSSIBLE,
} shaderval_need_kind;

// How far a verdict can be trusted.
typedef enum shaderval_status {
  // None of it was checked.
  SHADERVAL_STATUS_SKIPPED,
  SHADERVAL_STATUS_VALID,
  SHADERVAL_STATUS_INVALID,
  // Only its syntax was checked.
  SHADERVAL_STATUS_PARSED,
  // Only some of its permutations, or of the shaders in it, were checked.
  SHADERVAL_STATUS_PARTIAL,
} shaderval_status;

typedef enum shaderval_severity {
  SHADERVAL_SEVERITY_ERROR,
  SHADERVAL_SEVERITY_WARNING,
  SHADERVAL_SEVERITY_INFO,
} shaderval_severity;

// Checks files that it does not keep, for an asset cooker. Any number of threads may use one at once, and a function
// that several files share is checked once.
typedef struct shaderval_checker shaderval_checker;

// Takes the answer to an import. It lasts only for the call of the callback.
typedef struct shaderval_import shaderval_import;

// Shaders in memory, for hot reload: after an edit, only the functions that changed are checked again. Any thread may
// use it, and calls take turns. To check in parallel, use a `shaderval_checker`.
typedef struct shaderval_library shaderval_library;

// What a file is checked under. Any number of threads may read one, but none while another changes it. Whatever
// takes options copies them, and takes null for the defaults.
typedef struct shaderval_options shaderval_options;

// A file's entry points. It never changes, so any number of threads may read one.
typedef struct shaderval_reflection shaderval_reflection;

// The verdict on a file, with its faults. It never changes, so any number of threads may read one.
typedef struct shaderval_report shaderval_report;

// What a library or a checker may reach outside itself. Zero it, and set what you need.
//
// A later release may add members at the end, for which zero means what happens today. The functions that take a setup
// are also macros that pass its size, so a program and a library of different releases work together.
typedef struct shaderval_setup {
  // A folder in which results outlive the process. They are written when the handle is destroyed.
  const char *cache_folder;
  // Is asked once for each path that an import looks for. It calls `shaderval_import_supply` if there is such a
  // file, and no other function of shaderval. It runs on the thread of the check, and must not throw.
  void (*find_import)(void *user, const char *path, struct shaderval_import *answer);
  // Is passed to `find_import`. It must outlive the handle.
  void *user;
} shaderval_setup;

// Counters of the work done since a handle was made.
typedef struct shaderval_stats {
  uint64_t files;
  // The files that were answered whole from memory or the cache.
  uint64_t files_reused;
  // The function bodies in the other files.
  uint64_t functions;
  // The functions whose checks ran.
  uint64_t functions_checked;
} shaderval_stats;

// An input or an output.
typedef struct shaderval_varying {
  const char *name;
  const char *type_name;
  uint32_t location;
  uint32_t component;
  // Which of the two sources of blending a fragment shader's output is.
  uint32_t index;
  // Null outside DXIL.
  const char *semantic;
} shaderval_varying;

typedef struct shaderval_texture {
  // Such as `2d`, `cube` or `2d-array`.
  const char *dimension;
  // A scalar type, or `depth` in WGSL.
  const char *sample_type;
  // The format that a storage texture declares, or null.
  const char *format;
  bool is_multisampled;
} shaderval_texture;

// A member of a buffer's struct. Its numbers are in bytes, and are 0 where it has none.
typedef struct shaderval_member {
  const char *name;
  // Such as `vec3<f32>` or `array<Light, 4>`.
  const char *type_name;
  // It counts from the start of the struct that holds the member.
  uint64_t offset;
  // 0 for an array with no fixed length.
  uint64_t size;
  // One for each dimension of an array, outermost first.
  const uint64_t *array_strides;
  size_t array_stride_count;
  uint64_t matrix_stride;
  bool is_row_major;
  // The members of a struct, or of the struct in an array or behind a pointer.
  const struct shaderval_member *const *members;
  size_t member_count;
} shaderval_member;

typedef struct shaderval_buffer {
  // The name of its struct, or null.
  const char *type_name;
  // An array with no fixed length counts as one element.
  uint64_t size;
  const struct shaderval_member *const *members;
  size_t member_count;
} shaderval_buffer;

typedef struct shaderval_binding {
  const char *name;
  // Vulkan's set, WebGPU's group, or Direct3D's register space.
  uint32_t set;
  uint32_t binding;
  // `b`, `t`, `u` or `s` in DXIL, and 0 elsewhere.
  char register_class;
  enum shaderval_resource_kind kind;
  // 0 for an array with no fixed length.
  uint64_t count;
  bool may_be_read;
  bool may_be_written;
  // It is, or needs, a sampler that compares.
  bool is_comparison;
  // Or -1.
  int64_t input_attachment_index;
  // Or null.
  const struct shaderval_texture *texture;
  // Or null.
  const struct shaderval_buffer *buffer;
} shaderval_binding;

// A specialisation constant, or an override.
typedef struct shaderval_constant {
  const char *name;
  const char *type_name;
  // Or -1.
  int64_t id;
  // Such as `true`, `-3` or `0.5`. Null if there is none, or if it depends on another constant.
  const char *default_value;
} shaderval_constant;

// One thing that a device must have.
typedef struct shaderval_need {
  enum shaderval_need_kind kind;
  const char *name;
  // What a limit must reach. It is 0 for another kind, and if it depends on a value that was not given.
  int64_t value;
  // Each of Vulkan's versions, extensions and features that provides it.
  const char *const *enabled_by;
  size_t enabled_by_count;
  // The API counts it even if no entry point reaches it.
  bool is_of_module;
  // The first function that needs it, or null.
  const char *function;
} shaderval_need;

// It, and all that it points to, belongs to its reflection. Later releases may add fields at the end of each struct.
typedef struct shaderval_entry_point {
  const char *name;
  // Such as `vertex` or `closest-hit`.
  const char *stage;
  // A size is 0 if there are no workgroups, or if it depends on a value that was not given.
  uint64_t workgroup_size[3];
  const struct shaderval_varying *const *inputs;
  size_t input_count;
  const struct shaderval_varying *const *outputs;
  size_t output_count;
  const struct shaderval_binding *const *bindings;
  size_t binding_count;
  // Or null.
  const struct shaderval_buffer *push_constants;
  const struct shaderval_constant *const *constants;
  size_t constant_count;
  const struct shaderval_need *const *needs;
  size_t need_count;
} shaderval_entry_point;

// Lines and columns count from 1, and are 0 if they are unknown. Columns count Unicode scalar values.
typedef struct shaderval_location {
  const char *path;
  uint32_t line;
  uint32_t column;
  // Counted from 0, or -1 if it is unknown.
  int64_t instruction;
  // Or null.
  const char *function;
  // The original source that debug information names, or null.
  const char *source_path;
  uint32_t source_line;
  uint32_t source_column;
} shaderval_location;

// Another place that matters, such as a call on the way from the entry point.
typedef struct shaderval_related {
  const char *message;
  struct shaderval_location location;
} shaderval_related;

// Replaces the text from the start up to the end.
typedef struct shaderval_edit {
  const char *path;
  uint32_t start_line;
  uint32_t start_column;
  uint32_t end_line;
  uint32_t end_column;
  const char *text;
} shaderval_edit;

typedef struct shaderval_fix {
  const char *title;
  // It cannot change what a valid shader means.
  bool is_safe;
  const struct shaderval_edit *edits;
  size_t edit_count;
} shaderval_fix;

// One fault. It, and all that it points to, belongs to its report. Later releases may add fields at the end.
typedef struct shaderval_diagnostic {
  enum shaderval_severity severity;
  // The rule's stable name.
  const char *rule;
  // The VUID or DXC's name for the rule, and the finer code.
  const char *const *aliases;
  size_t alias_count;
  const char *message;
  // What to change, or null.
  const char *help;
  struct shaderval_location location;
  const struct shaderval_related *related;
  size_t related_count;
  const struct shaderval_fix *fixes;
  size_t fix_count;
} shaderval_diagnostic;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version, such as "0.1.0". The string is static.
const char *shaderval_version(void);

// Why this thread's last failed call failed. The string lasts until the thread's next failure.
const char *shaderval_last_error(void);

// `setup` may be null.
enum shaderval_result shaderval_checker_create(const struct shaderval_setup *setup, struct shaderval_checker **checker);

// The macro `shaderval_checker_create` calls this with `sizeof(shaderval_setup)`. So should a binding for another language.
enum shaderval_result shaderval_checker_create_sized(size_t setup_size,
                                                     const struct shaderval_setup *setup,
                                                     struct shaderval_checker **checker);

// Checks a file. `checker` and `options` may be null; without a checker, nothing is shared with other calls. With
// `SHADERVAL_OK` or `SHADERVAL_INVALID_SHADER`, there is a report.
enum shaderval_result shaderval_check(const struct shaderval_checker *checker,
                                      const struct shaderval_options *options,
                                      const char *path,
                                      const void *bytes,
                                      size_t size,
                                      struct shaderval_report **report);

// Checks a DXIL container, and with `SHADERVAL_OK` has written its digest into `bytes`. Otherwise they stay as they are.
// `checker` may be null. With `SHADERVAL_OK` or `SHADERVAL_INVALID_SHADER`, there is a report. Bytes that do not begin
// like a container give `SHADERVAL_ERROR_ARGUMENT`.
enum shaderval_result shaderval_sign(const struct shaderval_checker *checker,
                                     const char *path,
                                     void *bytes,
                                     size_t size,
                                     struct shaderval_report **report);

// Forgets all results and imported files. Call it when a file that was imported has changed.
enum shaderval_result shaderval_checker_forget(const struct shaderval_checker *checker);

enum shaderval_result shaderval_checker_stats(const struct shaderval_checker *checker, struct shaderval_stats *stats);

// Its reports outlive it.
void shaderval_checker_destroy(struct shaderval_checker *checker);

// Makes an empty library. `options` and `setup` may be null.
enum shaderval_result shaderval_library_create(const struct shaderval_options *options,
                                               const struct shaderval_setup *setup,
                                               struct shaderval_library **library);

// The macro `shaderval_library_create` calls this with `sizeof(shaderval_setup)`. So should a binding for another language.
enum shaderval_result shaderval_library_create_sized(size_t setup_size,
                                                     const struct shaderval_options *options,
                                                     const struct shaderval_setup *setup,
                                                     struct shaderval_library **library);

// Adds a file, or replaces it. `path` is only a name, whose extension tells the format where the first bytes do not.
enum shaderval_result shaderval_library_set_file(struct shaderval_library *library,
                                                 const char *path,
                                                 const void *bytes,
                                                 size_t size);

enum shaderval_result shaderval_library_remove_file(struct shaderval_library *library, const char *path);

// Asks the setup's callback again for an imported file that has changed, come or gone.
enum shaderval_result shaderval_library_reload_import(struct shaderval_library *library, const char *path);

// Checks a file. With `SHADERVAL_OK` or `SHADERVAL_INVALID_SHADER`, there is a report.
enum shaderval_result shaderval_library_check(struct shaderval_library *library,
                                              const char *path,
                                              struct shaderval_report **report);

// Checks `count` files as the stages of one pipeline. `reports` has room for a report on each.
enum shaderval_result shaderval_library_check_pipeline(struct shaderval_library *library,
                                                       const char *const *paths,
                                                       size_t count,
                                                       struct shaderval_report **reports);

// Gives a file's bindings, inputs and buffers, as the JSON of `shaderval reflect`. Free it with `shaderval_string_destroy`.
enum shaderval_result shaderval_library_reflect(struct shaderval_library *library,
                                                const char *path,
                                                char **json);

// Gives a file's entry points, with their interfaces and their needs of a device. Those of an invalid shader may be
// incomplete. The result outlives the library.
enum shaderval_result shaderval_library_reflection(struct shaderval_library *library,
                                                   const char *path,
                                                   struct shaderval_reflection **reflection);

void shaderval_string_destroy(char *string);

enum shaderval_result shaderval_library_stats(const struct shaderval_library *library, struct shaderval_stats *stats);

// Its reports outlive it.
void shaderval_library_destroy(struct shaderval_library *library);

// Makes the default options.
enum shaderval_result shaderval_options_create(struct shaderval_options **options);

// Sets an option by the name of its flag, such as "target-env" or "allow". A switch takes "true" or "false".
enum shaderval_result shaderval_options_set(struct shaderval_options *options, const char *name, const char *value);

// Also checks against a device, given as the text of a Vulkan profile. `name` picks one of several, or is null.
enum shaderval_result shaderval_options_add_profile(struct shaderval_options *options,
                                                    const char *json,
                                                    const char *name);

// Checks WESL under every combination of `count` features, or under a sample if they make more than `limit` shaders.
enum shaderval_result shaderval_options_vary(struct shaderval_options *options,
                                             const char *const *features,
                                             size_t count,
                                             uint32_t limit);

void shaderval_options_destroy(struct shaderval_options *options);

// The number of its entry points, which is 0 for a null reflection. One comes once for each interface that its
// permutations have.
size_t shaderval_reflection_count(const struct shaderval_reflection *reflection);

// Points to one of its entry points, counted from 0.
enum shaderval_result shaderval_reflection_entry_point(const struct shaderval_reflection *reflection,
                                                       size_t index,
                                                       const struct shaderval_entry_point **entry_point);

void shaderval_reflection_destroy(struct shaderval_reflection *reflection);

enum shaderval_result shaderval_report_status(const struct shaderval_report *report, enum shaderval_status *status);

// The number of its diagnostics, which is 0 for a null report.
size_t shaderval_report_count(const struct shaderval_report *report);

// Points to one of its diagnostics, counted from 0.
enum shaderval_result shaderval_report_diagnostic(const struct shaderval_report *report,
                                                  size_t index,
                                                  const struct shaderval_diagnostic **diagnostic);

// Points to the report as the command line shows it, without colour. The string belongs to the report.
enum shaderval_result shaderval_report_text(const struct shaderval_report *report, const char **text);

// Points to the report as `--format json` gives it. The string belongs to the report.
enum shaderval_result shaderval_report_json(const struct shaderval_report *report, const char **json);

void shaderval_report_destroy(struct shaderval_report *report);

// Gives the contents of the file that was asked for. They are copied.
enum shaderval_result shaderval_import_supply(struct shaderval_import *answer, const void *bytes, size_t size);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SHADERVAL_H */

#ifndef shaderval_checker_create
#define shaderval_checker_create(...) shaderval_checker_create_sized(sizeof(shaderval_setup), __VA_ARGS__)
#define shaderval_library_create(...) shaderval_library_create_sized(sizeof(shaderval_setup), __VA_ARGS__)
#endif
