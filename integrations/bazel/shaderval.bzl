"""Validates shaders in hermetic actions, which remote caching and execution take unchanged."""

def _shaderval_check(ctx):
    # A path's shard depends on nothing else, so a new or changed shader reruns one action.
    shards = {}
    for file in ctx.files.srcs:
        shards.setdefault(hash(file.short_path) % ctx.attr.shards, []).append(file)

    stamps = []
    for number, files in sorted(shards.items()):
        stamp = ctx.actions.declare_file("%s.%d.stamp" % (ctx.label.name, number))
        flags = ctx.actions.args()
        flags.add_all(["check", "--no-cache", "--jobs", "1", "--stamp", stamp])
        flags.add_all(["--config", ctx.file.config] if ctx.file.config else ["--no-config"])
        flags.add_all(ctx.attr.options)
        paths = ctx.actions.args()
        paths.add_all(files)
        paths.use_param_file("@%s", use_always = True)
        paths.set_param_file_format("multiline")
        ctx.actions.run(
            executable = ctx.executable.shaderval,
            arguments = [flags, paths],
            inputs = files + ctx.files.config,
            outputs = [stamp],
            mnemonic = "Shaderval",
            use_default_shell_env = True,
            progress_message = "Validating shard %d of %%{label}" % number,
        )
        stamps.append(stamp)
    return [DefaultInfo(files = depset(stamps))]

shaderval_check = rule(
    implementation = _shaderval_check,
    attrs = {
        "srcs": attr.label_list(allow_files = True, doc = "The shaders, written or generated."),
        "options": attr.string_list(doc = "Flags of `shaderval check`."),
        "config": attr.label(allow_single_file = True, doc = "A shaderval.toml. No other is read."),
        "shards": attr.int(default = 16, doc = "The most actions."),
        "shaderval": attr.label(mandatory = True, executable = True, allow_single_file = True, cfg = "exec", doc = "The binary."),
    },
)
