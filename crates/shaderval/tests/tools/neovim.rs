//! Headless Neovim, set up as the manual says.

use crate::common::{BINARY, Project, Run, workspace};

const SESSION: &str = r#"
local function wait(what, condition) assert(vim.wait(60000, condition, 10), "no " .. what) end
local function errors() return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }) end
vim.cmd.edit("my é/main.wesl")
wait("error", function() return #errors() == 1 end)
local fault = errors()[1]
io.write(fault.code, " ", fault.lnum, " ", fault.col, "\n")

vim.api.nvim_win_set_cursor(0, { fault.lnum + 1, fault.col })
vim.lsp.buf.code_action({ apply = true })
wait("fix", function() return #errors() == 0 end)
local main = vim.api.nvim_get_current_buf()
vim.lsp.buf.definition()
wait("jump", function() return vim.fn.expand("%:t") == "light.wesl" and vim.lsp.get_clients({ bufnr = 0 })[1] end)
vim.lsp.buf.rename("glow")
wait("rename", function() return vim.api.nvim_get_current_line():find("glow") end)
io.write(vim.api.nvim_buf_get_lines(main, 1, 2, true)[1], "\n", vim.api.nvim_get_current_line(), "\n")

vim.api.nvim_set_current_buf(main)
vim.lsp.buf.format({ timeout_ms = 60000 })
io.write(table.concat(vim.api.nvim_buf_get_lines(main, 1, -1, true), "|"), " ", vim.bo.fileformat, "\n")
"#;

#[test]
fn neovim_shows_a_fault_mends_it_jumps_renames_and_formats() {
    let manual = std::fs::read_to_string(workspace().join("docs/editors.md")).unwrap();
    let setup = manual.split("```lua").nth(1).unwrap().split("```").next().unwrap();
    let project = Project::new();
    project
        .write("session.lua", setup.replace("{ \"shaderval\", ", &format!("{{ {BINARY:?}, ")) + SESSION)
        .write("my é/light.wesl", "fn shade() {}\n")
        .write("my é/main.wesl", "import package::light::shade;\r\nfn main() { /*😀*/ shaed(); }\r\n");
    let run = Run::of(
        project
            .command("nvim", "--headless --clean -n -l session.lua")
            .env("XDG_STATE_HOME", project.path("state")),
    );
    let expected =
        "name 1 21\nfn main() { /*😀*/ glow(); }\nfn glow() {}\nfn main() {|    /*😀*/ glow();|} dos\n";
    assert_eq!(run.stdout, expected, "{}", run.stderr);
}
