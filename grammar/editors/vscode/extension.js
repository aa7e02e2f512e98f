// Starts `cardsim lsp` for RECYCLE files.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("cardsim").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "recycle" }));
  client = new LanguageClient("cardsim", "cardsim", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
