// Compiles and optimises a shader with libshaderc, and validates it with shaderval.

#include <shaderval_spirv_tools.h>

#include <shaderc/shaderc.h>
#include <stdio.h>

static const char SOURCE[] = "#version 450\n"
                             "layout(binding = 0) buffer Counts { uint total; };\n"
                             "void main() { total += 1; }\n";

int main(void) {
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    shaderc_compilation_result_t module =
        shaderc_compile_into_spv(compiler, SOURCE, sizeof SOURCE - 1, shaderc_compute_shader, "count.comp", "main", options);

    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_0);
    const uint32_t *words = (const uint32_t *)shaderc_result_get_bytes(module);
    spv_result_t result = spvValidateBinary(context, words, shaderc_result_get_length(module) / sizeof *words, NULL);
    printf("%s, says %s\n", result == SPV_SUCCESS ? "valid" : "invalid", spvSoftwareVersionDetailsString());

    spvContextDestroy(context);
    shaderc_result_release(module);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return result != SPV_SUCCESS;
}
