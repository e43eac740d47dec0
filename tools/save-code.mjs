// Runs each front end once on typical files, so that it saves the code that V8 compiled for it.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';

const PROGRAM = 'dist/mir-lsp.js';
const WARM_UP = 'tools/warm-up.mir';
/** Without NODE_OPTIONS and its like, whose flags would make the code unfit for an ordinary run. */
const env = { SystemRoot: process.env.SystemRoot, MIR_LSP_SAVE_CODE: '1' };

export async function saveCompiledCode() {
  // V8 would take the code of an older bundle of the same length.
  for (const bundle of ['cli', 'lsp']) rmSync(`dist/${bundle}.js.code`, { force: true });
  execFileSync(process.execPath, [PROGRAM, 'check', '--format', 'json', 'examples', WARM_UP], { env });

  const server = spawn(process.execPath, [PROGRAM, '--stdio'], { env });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  for (const uri of ['examples/merge.mir', 'examples/swap-and-fold.mir', WARM_UP]) {
    const textDocument = { uri, languageId: 'llvm-mir', version: 1, text: readFileSync(uri, 'utf8') };
    await connection.sendNotification('textDocument/didOpen', { textDocument });
    await connection.sendRequest('textDocument/diagnostic', { textDocument });
    // A misspelt opcode amid a body, as most keys leave one.
    const before = textDocument.text.slice(0, textDocument.text.lastIndexOf(' = ') + 4).split('\n');
    const position = { line: before.length - 1, character: before.at(-1).length };
    const contentChanges = [{ range: { start: position, end: position }, text: 'X' }];
    await connection.sendNotification('textDocument/didChange', { textDocument: { uri, version: 2 }, contentChanges });
    await connection.sendRequest('textDocument/diagnostic', { textDocument });
  }
  await connection.sendRequest('shutdown');
  await Promise.all([once(server, 'exit'), connection.sendNotification('exit')]);
  connection.dispose();
}
