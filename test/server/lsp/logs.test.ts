import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { LSPErrorCodes } from 'vscode-languageserver';
import { Method } from '../../../shared/requests';
import { StdioClient } from '../../../tools/stdio-client';
import { after as dumpAfter, ALLOCATED } from '../../support/logs';

const EXAMPLE = 'examples/pipeline.log';
const TEXT = readFileSync(EXAMPLE, 'utf8');
const CAPABILITIES = {
  textDocument: { publishDiagnostics: {}, documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
  window: { workDoneProgress: true },
};

function positionOf(marked: string) {
  const lines = TEXT.slice(0, TEXT.indexOf(marked.replace('‸', '')) + marked.indexOf('‸')).split('\n');
  return { line: lines.length - 1, character: lines.at(-1)!.length };
}

describe('a log in the server', () => {
  let client, log;
  before(async () => {
    client = new StdioClient();
    client.connection.onRequest('window/workDoneProgress/create', () => null);
    await client.initialize(CAPABILITIES);
    log = client.open(TEXT);
  });
  after(async () => {
    await client.exit();
    assert.deepEqual(client.faults, []);
  });

  it('has an outline of passes, and folds the unchanged ones as regions', async () => {
    const [{ name, children }] = await client.ask('textDocument/documentSymbol', log);
    const unchanged = children.filter(({ detail }) => detail === 'unchanged');
    assert.deepEqual([name, children.length, unchanged[0].name], ['pair', 13, 'gcn-dpp-combine']);
    const regions = (await client.ask('textDocument/foldingRange', log)).filter(({ kind }) => kind === 'region');
    assert.deepEqual(
      regions.map(({ startLine, endLine }) => [startLine, endLine]),
      unchanged.map(({ range }) => [range.start.line, range.end.line]),
    );
  });

  it('is read like any function', async () => {
    const position = positionOf('COPY %‸18.sub0');
    const range = { start: { ...position, line: position.line - 1 }, end: position };
    assert.deepEqual(await client.pushed(log), []);
    assert.match((await client.ask('textDocument/hover', log, { position })).contents.value, /64 bits/);
    assert.equal(
      (await client.ask('textDocument/definition', log, { position }))[0].range.start.line,
      position.line - 1,
    );
    assert.ok((await client.ask('textDocument/inlayHint', log, { range })).some(({ label }) => label === 'offset1:'));
    assert.ok((await client.ask('textDocument/codeLens', log)).some(({ command }) => /VGPR/.test(command.title)));
    assert.equal((await client.ask(Method.functionView, log, { position })).name, 'pair');
    assert.equal((await client.ask(Method.status, log, { position })).subtarget, 'gfx900');
  });

  it('is offered no rewrite', async () => {
    const position = positionOf('%‸10:vgpr_32 = DS_READ_B32');
    const range = { start: position, end: position };
    assert.deepEqual(await client.ask('textDocument/codeAction', log, { range, context: { diagnostics: [] } }), []);
    await assert.rejects(client.ask('textDocument/rename', log, { position, newName: '%99' }), /log is not rewritten/);
    assert.match((await client.ask(Method.previewPass, log, { pass: 'si-load-store-opt' })).reason, /this is a log/);
  });

  it('answers the same from disk', async () => {
    const onDisk = { uri: pathToFileURL(EXAMPLE).href };
    const { line } = positionOf('‸DS_READ2');
    for (const [method, params] of [
      [Method.logPipelines, {}],
      [Method.logFigures, { pipeline: 0 }],
      [Method.logDump, { dump: 4 }],
      [Method.logExtract, { dump: 4 }],
      [Method.logHistory, { line }],
    ]) {
      const answer = await client.ask(method, log, params);
      assert.ok(answer !== null && !('reason' in answer));
      assert.deepEqual(await client.ask(method, onDisk, params), answer);
    }
    assert.match((await client.ask(Method.logPipelines, { uri: `${onDisk.uri}.gone` })).reason, /cannot be read/);
    await assert.rejects(client.ask(Method.logDump, log, { dump: 99 }), /no such function or dump/);
  });

  it('finds the first broken dump', async () => {
    const read = (register) => dumpAfter('a', `S_ENDPGM 0, implicit ${register}`, { properties: ALLOCATED });
    const broken = client.open(read('$exec') + read('$vgpr1') + read('$vgpr2'));
    assert.equal((await client.ask(Method.logFirstFault, broken, { pipeline: 0 })).dump, 1);
    assert.equal(await client.ask(Method.logFirstFault, log, { pipeline: 0 }), null);
  });

  it('leaves what needs every dump of a long log to the lines in view', async () => {
    const long = client.open(TEXT + 'noise\n'.repeat(200_000));
    await assert.rejects(client.ask('textDocument/semanticTokens/full', long), { code: LSPErrorCodes.ServerCancelled });
    const [lens] = await client.ask('textDocument/codeLens', long);
    assert.equal(lens.command, undefined);
    assert.match((await client.connection.sendRequest('codeLens/resolve', lens)).command.title, /SGPRs.*VGPRs/);
  });

  it('reads the RUN lines of an IR file that it does not have', async () => {
    const text = 'define void @f() {\n}\n; RUN: llc -mtriple=amdgcn -mcpu=gfx90a < %s\n';
    const { commands } = await client.ask(Method.runLines, { uri: 'file:///a.ll' }, { text });
    assert.deepEqual(commands, [{ line: 2, arguments: ['-mtriple=amdgcn', '-mcpu=gfx90a'] }]);
  });
});
