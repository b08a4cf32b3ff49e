// A program that knows only SPIRV-Tools' header. It links with the real library, or, when it is compiled with
// `-include shaderval_spirv_tools.h`, with shaderval's.
//
// Each line of its input is a path and spirv-val's flags. For each, it prints `valid` or `invalid`.

#include <spirv-tools/libspirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static const struct {
    const char *flag;
    void (*set)(spv_validator_options, bool);
} SWITCHES[] = {
    {"--relax-struct-store", spvValidatorOptionsSetRelaxStoreStruct},
    {"--relax-logical-pointer", spvValidatorOptionsSetRelaxLogicalPointer},
    {"--before-hlsl-legalization", spvValidatorOptionsSetBeforeHlslLegalization},
    {"--relax-block-layout", spvValidatorOptionsSetRelaxBlockLayout},
    {"--uniform-buffer-standard-layout", spvValidatorOptionsSetUniformBufferStandardLayout},
    {"--scalar-block-layout", spvValidatorOptionsSetScalarBlockLayout},
    {"--workgroup-scalar-block-layout", spvValidatorOptionsSetWorkgroupScalarBlockLayout},
    {"--skip-block-layout", spvValidatorOptionsSetSkipBlockLayout},
    {"--allow-localsizeid", spvValidatorOptionsSetAllowLocalSizeId},
    {"--allow-offset-texture-operand", spvValidatorOptionsSetAllowOffsetTextureOperand},
    {"--allow-vulkan-32-bit-bitwise", spvValidatorOptionsSetAllowVulkan32BitBitwise},
};

static const struct {
    const char *flag;
    void (*set)(spv_validator_options, uint32_t, uint32_t);
} LAYOUTS[] = {
    {"--buffer-descriptor-layout", spvValidatorOptionsSetBufferDescriptorLayout},
    {"--image-descriptor-layout", spvValidatorOptionsSetImageDescriptorLayout},
    {"--sampler-descriptor-layout", spvValidatorOptionsSetSamplerDescriptorLayout},
    {"--tensor-descriptor-layout", spvValidatorOptionsSetTensorDescriptorLayout},
};

// In the order of spv_validator_limit.
static const char *const LIMITS[] = {
    "--max-struct-members",   "--max-struct-depth",    "--max-local-variables",
    "--max-global-variables", "--max-switch-branches", "--max-function-args",
    "--max-control-flow-nesting-depth", "--max-access-chain-indexes", "--max-id-bound",
};

static char *next_word(void) { return strtok(NULL, " \n"); }

// Returns whether the flag and its value are known.
static bool apply(const char *flag, spv_validator_options options, spv_target_env *env) {
    for (size_t n = 0; n < COUNT(SWITCHES); n++) {
        if (strcmp(flag, SWITCHES[n].flag) != 0) continue;
        SWITCHES[n].set(options, true);
        return true;
    }
    const char *value = next_word();
    if (!value) return false;
    for (size_t n = 0; n < COUNT(LIMITS); n++) {
        if (strcmp(flag, LIMITS[n]) != 0) continue;
        spvValidatorOptionsSetUniversalLimit(options, (spv_validator_limit)n, (uint32_t)strtoul(value, NULL, 10));
        return true;
    }
    for (size_t n = 0; n < COUNT(LAYOUTS); n++) {
        unsigned size, alignment;
        if (strcmp(flag, LAYOUTS[n].flag) != 0 || sscanf(value, "%u:%u", &size, &alignment) != 2) continue;
        LAYOUTS[n].set(options, size, alignment);
        return true;
    }
    return strcmp(flag, "--target-env") == 0 && spvParseTargetEnv(value, env);
}

static bool is_valid(spv_context context, spv_validator_options options, const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) {
        perror(path);
        exit(2);
    }
    const size_t size = (size_t)ftell(file);
    rewind(file);
    uint32_t *words = malloc(size + 1);
    spv_const_binary_t binary = {words, fread(words, sizeof *words, size / sizeof *words, file)};
    fclose(file);

    spv_diagnostic diagnostic = NULL;
    const spv_result_t result = spvValidateWithOptions(context, options, &binary, &diagnostic);
    if (result != SPV_SUCCESS) spvDiagnosticPrint(diagnostic);
    spvDiagnosticDestroy(diagnostic);
    free(words);
    return result == SPV_SUCCESS;
}

int main(void) {
    spv_context contexts[SPV_ENV_MAX] = {NULL};
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        const char *path = strtok(line, " \n");
        if (!path) continue;
        spv_validator_options options = spvValidatorOptionsCreate();
        spv_target_env env = SPV_ENV_UNIVERSAL_1_6;
        for (const char *flag; (flag = next_word());) {
            if (apply(flag, options, &env)) continue;
            fprintf(stderr, "wrong flag: %s\n", flag);
            return 2;
        }
        if (!contexts[env]) contexts[env] = spvContextCreate(env);
        puts(is_valid(contexts[env], options, path) ? "valid" : "invalid");
        fflush(stdout);
        spvValidatorOptionsDestroy(options);
    }
    for (size_t env = 0; env < COUNT(contexts); env++) spvContextDestroy(contexts[env]);
    return 0;
}
