// Every function of the header, called rightly and wrongly. `cargo xtask embedding` builds and runs it.

#undef NDEBUG
#include <assert.h>
#include <shaderval.h>
#include <stdio.h>
#include <string.h>

static const char VERTEX[] = "@vertex fn v() -> @builtin(position) vec4f { return vec4f(); }";
static const char FRAGMENT[] = "@fragment fn f(@location(0) a: f32) {}";

static void wrong_arguments(void) {
    shaderval_options *options;
    shaderval_report *report = (shaderval_report *)8;
    assert(shaderval_options_create(NULL) == SHADERVAL_ERROR_NULL);
    assert(shaderval_options_create(&options) == SHADERVAL_OK);
    assert(shaderval_options_set(options, "target-evn", "vulkan1.3") == SHADERVAL_ERROR_ARGUMENT);
    assert(strstr(shaderval_last_error(), "target-env"));
    assert(shaderval_options_set(options, NULL, "") == SHADERVAL_ERROR_NULL);
    assert(shaderval_options_set((shaderval_options *)((char *)options + 1), "a", "b") == SHADERVAL_ERROR_MISALIGNED);
    assert(shaderval_options_add_profile(options, "{", NULL) == SHADERVAL_ERROR_ARGUMENT);
    assert(shaderval_check(NULL, options, "a.spv", NULL, 4, &report) == SHADERVAL_ERROR_NULL && !report);
    assert(shaderval_check(NULL, options, "\xFF.spv", "", 0, &report) == SHADERVAL_ERROR_ARGUMENT);
    assert(shaderval_check(NULL, options, "a.spv", "", SIZE_MAX, &report) == SHADERVAL_ERROR_ARGUMENT);
    assert(shaderval_library_check(NULL, "a.spv", &report) == SHADERVAL_ERROR_NULL);
    assert(shaderval_checker_forget(NULL) == SHADERVAL_ERROR_NULL && shaderval_report_count(NULL) == 0);

    // A module that is cut short, at an odd address.
    const char bytes[] = "_\x03\x02\x23\x07\x00\x00\x01";
    assert(shaderval_check(NULL, options, "a.spv", bytes + 1, 7, &report) == SHADERVAL_INVALID_SHADER);
    const shaderval_diagnostic *fault;
    assert(shaderval_report_diagnostic(report, 1, &fault) == SHADERVAL_ERROR_NOT_FOUND && !fault);
    shaderval_report_destroy(report);
    shaderval_options_destroy(options);
    shaderval_options_destroy(NULL);
}

static void a_setup_may_come_from_another_release(void) {
    struct {
        shaderval_setup known;
        uint64_t newer;
    } setup;
    shaderval_checker *checker;
    shaderval_library *library;
    memset(&setup, 0, sizeof setup);
    assert(shaderval_checker_create_sized(sizeof setup, &setup.known, &checker) == SHADERVAL_OK);
    shaderval_checker_destroy(checker);
    assert(shaderval_checker_create_sized(1, &setup.known, &checker) == SHADERVAL_ERROR_ARGUMENT);
    setup.newer = 1;
    assert(shaderval_library_create_sized(sizeof setup, NULL, &setup.known, &library) == SHADERVAL_ERROR_ARGUMENT);
    // The parentheses call the function, and not the macro.
    assert((shaderval_library_create)(NULL, &setup.known, &library) == SHADERVAL_OK);
    shaderval_library_destroy(library);
}

static void a_report_outlives_its_checker(void) {
    const char text[] = "const a = 1;\nvar<private> a: float3;";
    shaderval_checker *checker;
    shaderval_report *report;
    assert(shaderval_checker_create(NULL, &checker) == SHADERVAL_OK);
    assert(shaderval_check(checker, NULL, "a.wgsl", text, strlen(text), &report) == SHADERVAL_INVALID_SHADER);
    assert(shaderval_checker_forget(checker) == SHADERVAL_OK);
    shaderval_checker_destroy(checker);

    size_t related = 0, fixes = 0;
    for (size_t index = 0; index < shaderval_report_count(report); index++) {
        const shaderval_diagnostic *fault;
        assert(shaderval_report_diagnostic(report, index, &fault) == SHADERVAL_OK);
        assert(fault->severity == SHADERVAL_SEVERITY_ERROR && fault->location.line == 2);
        related += fault->related_count && fault->related[0].location.line == 1;
        fixes += fault->fix_count && strcmp(fault->fixes[0].edits[0].text, "vec3f") == 0;
    }
    assert(related == 1 && fixes == 1);
    const char *shown;
    shaderval_status status;
    assert(shaderval_report_text(report, &shown) == SHADERVAL_OK && strstr(shown, "a.wgsl:2:"));
    assert(shaderval_report_json(report, &shown) == SHADERVAL_OK && strstr(shown, "\"valid\":false"));
    assert(shaderval_report_status(report, &status) == SHADERVAL_OK && status == SHADERVAL_STATUS_INVALID);
    shaderval_report_destroy(report);
}

static void a_library_links_and_reflects(void) {
    const char *const paths[] = {"v.wgsl", "f.wgsl"}, *const features[] = {"A"};
    shaderval_options *options;
    shaderval_library *library;
    shaderval_report *reports[2];
    assert(shaderval_options_create(&options) == SHADERVAL_OK);
    assert(shaderval_options_vary(options, features, 1, 10) == SHADERVAL_OK);
    assert(shaderval_library_create(options, NULL, &library) == SHADERVAL_OK);
    shaderval_options_destroy(options);
    assert(shaderval_library_set_file(library, paths[0], VERTEX, strlen(VERTEX)) == SHADERVAL_OK);
    assert(shaderval_library_check_pipeline(library, paths, 2, reports) == SHADERVAL_ERROR_NOT_FOUND && !reports[0]);
    assert(shaderval_library_set_file(library, paths[1], FRAGMENT, strlen(FRAGMENT)) == SHADERVAL_OK);
    assert(shaderval_library_check_pipeline(library, paths, 2, reports) == SHADERVAL_INVALID_SHADER);
    assert(shaderval_report_count(reports[0]) == 0 && shaderval_report_count(reports[1]) == 1);
    shaderval_report_destroy(reports[0]);
    shaderval_report_destroy(reports[1]);

    char *json;
    assert(shaderval_library_reflect(library, paths[1], &json) == SHADERVAL_OK && strstr(json, "\"inputs\""));
    shaderval_string_destroy(json);
    assert(shaderval_library_reload_import(library, "other.wesl") == SHADERVAL_OK);
    assert(shaderval_library_remove_file(library, paths[1]) == SHADERVAL_OK);
    assert(shaderval_library_remove_file(library, paths[1]) == SHADERVAL_ERROR_NOT_FOUND);
    shaderval_library_destroy(library);
}

static void a_reflection_outlives_its_library(void) {
    const char shader[] = "struct Grid { gain: f32, cells: array<array<vec4f, 2>, 3> }\n"
                          "@group(1) @binding(2) var<uniform> grid: Grid;\n"
                          "@id(7) override scale: f32 = 0.5;\n"
                          "@compute @workgroup_size(512) fn main() { _ = grid.gain * scale; }";
    shaderval_library *library;
    shaderval_reflection *reflection;
    const shaderval_entry_point *entry;
    assert(shaderval_library_create(NULL, NULL, &library) == SHADERVAL_OK);
    assert(shaderval_library_reflection(library, "a.wgsl", &reflection) == SHADERVAL_ERROR_NOT_FOUND && !reflection);
    assert(shaderval_library_set_file(library, "a.wgsl", shader, strlen(shader)) == SHADERVAL_OK);
    assert(shaderval_library_reflection(library, "a.wgsl", &reflection) == SHADERVAL_OK);
    shaderval_library_destroy(library);

    assert(shaderval_reflection_count(reflection) == 1);
    assert(shaderval_reflection_entry_point(reflection, 1, &entry) == SHADERVAL_ERROR_NOT_FOUND);
    assert(shaderval_reflection_entry_point(reflection, 0, &entry) == SHADERVAL_OK);
    const shaderval_binding *grid = entry->bindings[0];
    assert(entry->binding_count == 1 && grid->set == 1 && grid->kind == SHADERVAL_RESOURCE_UNIFORM_BUFFER);
    const shaderval_member *cells = grid->buffer->members[1];
    assert(!strcmp(grid->buffer->type_name, "Grid") && cells->offset == 16 && cells->array_strides[1] == 16);
    assert(entry->constants[0]->id == 7 && !strcmp(entry->constants[0]->default_value, "0.5"));
    int64_t width = 0;
    for (size_t n = 0; n < entry->need_count; n++) {
        if (!strcmp(entry->needs[n]->name, "maxComputeWorkgroupSizeX")) width = entry->needs[n]->value;
    }
    assert(width == 512);
    shaderval_reflection_destroy(reflection);
}

// pixel.dxil is a valid container without a digest.
static void only_a_valid_container_is_signed(void) {
    static const char NO_DIGEST[16];
    static char bytes[1 << 16], text[] = "fn f() {}";
    FILE *file = fopen("pixel.dxil", "rb");
    assert(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    shaderval_report *report;
    assert(shaderval_sign(NULL, "a.wgsl", text, strlen(text), &report) == SHADERVAL_ERROR_ARGUMENT && !report);
    assert(shaderval_sign(NULL, "a.dxil", bytes, size - 4, &report) == SHADERVAL_INVALID_SHADER);
    assert(shaderval_report_count(report) == 1 && memcmp(bytes + 4, NO_DIGEST, 16) == 0);
    shaderval_report_destroy(report);
    assert(shaderval_sign(NULL, "a.dxil", bytes, size, &report) == SHADERVAL_OK);
    shaderval_report_destroy(report);
    assert(shaderval_check(NULL, NULL, "a.dxil", bytes, size, &report) == SHADERVAL_OK);
    assert(shaderval_report_count(report) == 0);
    shaderval_report_destroy(report);
}

int main(void) {
    assert(strchr(shaderval_version(), '.'));
    wrong_arguments();
    a_setup_may_come_from_another_release();
    a_report_outlives_its_checker();
    a_library_links_and_reflects();
    a_reflection_outlives_its_library();
    only_a_valid_container_is_signed();
    return 0;
}
