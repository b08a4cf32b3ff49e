"""Validates shaders in hermetic actions, which remote caching and execution take unchanged."""

ShadervalLibraryInfo = provider(
    doc = "Files that shaders import.",
    fields = {"files": "A depset of the library's files, and of those of all that it depends on."},
)

_PLACEHOLDER = "{name}"

def _library_files(ctx, direct = []):
    return depset(direct, transitive = [dep[ShadervalLibraryInfo].files for dep in ctx.attr.deps])

def _shaderval_library(ctx):
    files = _library_files(ctx, ctx.files.srcs)
    return [ShadervalLibraryInfo(files = files), DefaultInfo(files = files)]

shaderval_library = rule(
    doc = "Modules that shaders import. They are checked as part of each shader that imports them.",
    implementation = _shaderval_library,
    attrs = {
        "srcs": attr.label_list(allow_files = True, doc = "The modules, and their wesl.toml if they have one."),
        "deps": attr.label_list(providers = [ShadervalLibraryInfo], doc = "The libraries that they import."),
    },
)

def _may_import(file):
    return file.is_directory or file.extension.lower() in ("wgsl", "wesl")

def _settings(ctx):
    """The files that every check reads."""
    return ctx.files.config + ctx.files.baseline + ctx.files.layout + ctx.files.devices + ctx.files.data

def _flags(ctx, path_of):
    flags = ["check", "--no-cache"] + ([] if ctx.file.config else ["--no-config"])
    for flag, files in [
        ("--config", ctx.files.config),
        ("--baseline", ctx.files.baseline),
        ("--layout", ctx.files.layout),
        ("--device", ctx.files.devices),
    ]:
        for file in files:
            flags += [flag, path_of(file)]
    return flags + [ctx.expand_location(option, ctx.attr.data) for option in ctx.attr.options]

def _shard_key(ctx, file):
    """The same for all stages of a pipeline. It depends on no other file, so a new shader reruns one action."""
    if "--link" in ctx.attr.options:
        return ""
    for pattern in ctx.attr.pipelines:
        before, placeholder, after = pattern.partition(_PLACEHOLDER)
        if not placeholder:
            fail("each of `pipelines` needs %s, which %s lacks" % (_PLACEHOLDER, pattern))
        path = "/" + (file.short_path if "/" in pattern else file.basename)
        _, start, rest = path.partition("/" + before)
        if start and rest.lower().endswith(after.lower()):
            return rest[:len(rest) - len(after)].rpartition("/")[2]
    return file.short_path

def _shaderval_check(ctx):
    shards = {}
    for file in ctx.files.srcs:
        shards.setdefault(hash(_shard_key(ctx, file)) % ctx.attr.shards, []).append(file)

    # Bazel cannot look into a file, so unless told otherwise, any text may be imported, and under a
    # configuration any file may be a stage of another's pipeline.
    is_isolated = ctx.attr.isolated
    importable = _library_files(ctx, [] if is_isolated else [file for file in ctx.files.srcs if _may_import(file)])
    shared = depset(_settings(ctx) + (ctx.files.srcs if ctx.file.config and not is_isolated else []))
    strictness = ["--deny", "pipeline-stage-absent"] if is_isolated else []

    stamps = []
    for number, files in sorted(shards.items()):
        stamp = ctx.actions.declare_file("%s.%d.stamp" % (ctx.label.name, number))
        flags = ctx.actions.args()
        flags.add_all(_flags(ctx, lambda file: file.path) + strictness + ["--jobs", "1", "--stamp", stamp])
        paths = ctx.actions.args()
        paths.add_all(files)
        paths.use_param_file("@%s", use_always = True)
        paths.set_param_file_format("multiline")
        imports = any([_may_import(file) for file in files]) or ctx.file.config
        ctx.actions.run(
            executable = ctx.executable.shaderval,
            arguments = [flags, paths],
            inputs = depset(files, transitive = [shared] + ([importable] if imports else [])),
            outputs = [stamp],
            mnemonic = "Shaderval",
            use_default_shell_env = True,
            progress_message = "Validating shard %d of %%{label}" % number,
        )
        stamps.append(stamp)
    return [DefaultInfo(files = depset(stamps))]

_INPUTS = {
    "srcs": attr.label_list(allow_files = True, doc = "The shaders, written or generated."),
    "deps": attr.label_list(providers = [ShadervalLibraryInfo], doc = "The libraries that they import."),
    "options": attr.string_list(doc = "Flags of `shaderval check`. `$(location …)` names a file of `data`."),
    "config": attr.label(allow_single_file = True, doc = "A shaderval.toml. No other is read."),
    "baseline": attr.label(allow_single_file = True, doc = "For `--baseline`."),
    "layout": attr.label(allow_single_file = True, doc = "For `--layout`."),
    "devices": attr.label_list(allow_files = True, doc = "Vulkan profiles, for `--device`."),
    "data": attr.label_list(allow_files = True, doc = "The other files that `config` and `options` name."),
}

shaderval_check = rule(
    doc = "Fails the build if a shader is invalid.",
    implementation = _shaderval_check,
    attrs = _INPUTS | {
        "shards": attr.int(default = 16, doc = "The most actions."),
        "isolated": attr.bool(doc = "Give a shard only its own files of `srcs`, so that an edit reruns one action."),
        "pipelines": attr.string_list(doc = "Patterns of stages. Files with one `{name}` go to one shard."),
        "shaderval": attr.label(mandatory = True, executable = True, allow_single_file = True, cfg = "exec", doc = "The binary."),
    },
)

def _arguments(ctx):
    lines = _flags(ctx, lambda file: file.short_path) + [file.short_path for file in ctx.files.srcs]
    arguments = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(arguments, "\n".join(lines) + "\n")
    runfiles = ctx.runfiles(ctx.files.srcs + _settings(ctx), transitive_files = _library_files(ctx))
    return [DefaultInfo(files = depset([arguments]), runfiles = runfiles)]

_test_arguments = rule(implementation = _arguments, attrs = _INPUTS)

def _run_shaderval(ctx):
    binary = ctx.executable.shaderval
    link = ctx.actions.declare_file(ctx.label.name + (".exe" if binary.extension == "exe" else ""))
    ctx.actions.symlink(output = link, target_file = binary, is_executable = True)
    runfiles = ctx.runfiles(ctx.files.data).merge_all([data[DefaultInfo].default_runfiles for data in ctx.attr.data])
    return [DefaultInfo(executable = link, runfiles = runfiles)]

_shaderval_test = rule(
    implementation = _run_shaderval,
    test = True,
    attrs = {
        "data": attr.label_list(),
        "shaderval": attr.label(mandatory = True, executable = True, allow_single_file = True, cfg = "target"),
    },
)

def shaderval_test(name, shaderval, **attributes):
    """Checks all the shaders in one test, so that a fault fails `bazel test` and not the build.

    Args:
      name: The test's name.
      shaderval: The binary.
      **attributes: Those of `shaderval_check` that name inputs and options, and those of any test.
    """
    inputs = {key: attributes.pop(key) for key in _INPUTS if key in attributes}
    arguments = name + ".arguments"
    _test_arguments(name = arguments, testonly = True, visibility = ["//visibility:private"], **inputs)
    _shaderval_test(name = name, shaderval = shaderval, data = [arguments], args = ["@$(rootpath :%s)" % arguments], **attributes)
