// Starts `spvc lsp` for OpenCL C documents. The server does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = (context) => {
  const server = { command: vscode.workspace.getConfiguration("spvc").get("path"), args: ["lsp"] };
  client = new LanguageClient("spvc", "spvc", server, { documentSelector: [{ language: "opencl" }] });

  const showSpirv = ({ document, selection }) => {
    const cursor = client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
    vscode.commands
      .executeCommand("spvc.showSpirv", cursor)
      .then(undefined, (error) => vscode.window.showErrorMessage(error.message));
  };
  context.subscriptions.push(vscode.commands.registerTextEditorCommand("spvc.showSpirvAtCursor", showSpirv));
  return client.start();
};

exports.deactivate = () => client?.stop();
