const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("shaderval").get("path"), args: ["lsp"] };
  client = new LanguageClient("shaderval", server, {
    documentSelector: ["wgsl", "wesl", "spvasm"].map((language) => ({ language })),
    synchronize: { configurationSection: "shaderval" },
  });
  return client.start();
};

exports.deactivate = () => client?.stop();
