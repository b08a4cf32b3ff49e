// An engine's two uses of shaderval: hot reload, and a cooker on eight threads.

#include <shaderval.h>

#include <atomic>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <thread>
#include <vector>

// A negative result is a mistake in the call, and not in the shader.
static shaderval_result called(shaderval_result result) {
    if (result < 0) {
        std::fprintf(stderr, "%s\n", shaderval_last_error());
        std::exit(2);
    }
    return result;
}

static std::string sky(const std::string &brightness) {
    return "import package::light::shade;\n"
           "fn glow() -> f32 { return " + brightness + "; }\n"
           "@fragment fn main() -> @location(0) vec4f { return shade(glow()); }\n";
}

// A real engine would ask its virtual file system.
static void find_import(void *, const char *path, shaderval_import *answer) {
    static const char light[] = "fn shade(level: f32) -> vec4f { return vec4f(level); }";
    if (std::strcmp(path, "light.wesl") == 0) shaderval_import_supply(answer, light, sizeof light - 1);
}

static void print_faults(const shaderval_report *report) {
    for (size_t index = 0; index < shaderval_report_count(report); index++) {
        const shaderval_diagnostic *fault;
        called(shaderval_report_diagnostic(report, index, &fault));
        std::printf("%s:%" PRIu32 ": %s\n", fault->location.path, fault->location.line, fault->rule);
    }
}

static void hot_reload(const shaderval_setup &setup) {
    shaderval_library *library;
    called(shaderval_library_create(nullptr, &setup, &library));
    uint64_t checked_before = 0;
    for (const char *brightness : {"0.5", "true", "0.75"}) {
        const std::string text = sky(brightness);
        called(shaderval_library_set_file(library, "sky.wesl", text.data(), text.size()));
        shaderval_report *report;
        const bool is_valid = called(shaderval_library_check(library, "sky.wesl", &report)) == SHADERVAL_OK;
        print_faults(report);
        shaderval_report_destroy(report);

        shaderval_stats stats;
        called(shaderval_library_stats(library, &stats));
        std::printf("%s; functions checked: %" PRIu64 "\n", is_valid ? "reloading" : "keeping the old shader",
                    stats.functions_checked - checked_before);
        checked_before = stats.functions_checked;
    }
    shaderval_library_destroy(library);
}

static void cook(const shaderval_setup &setup) {
    shaderval_checker *checker;
    called(shaderval_checker_create(&setup, &checker));
    std::atomic<int> valid{0};
    std::vector<std::thread> threads;
    for (int thread = 0; thread < 8; thread++) {
        threads.emplace_back([&, thread] {
            for (int permutation = 0; permutation < 10; permutation++) {
                const std::string text = sky(std::to_string(10 * thread + permutation));
                shaderval_report *report;
                const auto result = shaderval_check(checker, nullptr, "sky.wesl", text.data(), text.size(), &report);
                valid += called(result) == SHADERVAL_OK;
                shaderval_report_destroy(report);
            }
        });
    }
    for (std::thread &thread : threads) thread.join();
    shaderval_stats stats;
    called(shaderval_checker_stats(checker, &stats));
    std::printf("cooked %d shaders; functions checked: %" PRIu64 "\n", valid.load(), stats.functions_checked);
    shaderval_checker_destroy(checker);
}

int main() {
    shaderval_setup setup = {};
    setup.find_import = find_import;
    hot_reload(setup);
    cook(setup);
}
