import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { CancellationTokenSource, ErrorCodes, LSPErrorCodes } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { subtargetOrigin } from '../../../client/status-text';
import { AWKWARD_SHAPES } from '../../../tools/bench/inputs';
import { StdioClient } from '../../../tools/stdio-client';
import { SAMPLE } from '../../support/sample';

/* eslint-disable @typescript-eslint/no-explicit-any -- replies are compared as plain JSON */

const FULL = {
  workspace: { workspaceEdit: { documentChanges: true } },
  textDocument: {
    publishDiagnostics: { relatedInformation: true, tagSupport: { valueSet: [1 as const] } },
    hover: { contentFormat: ['markdown' as const] },
    completion: { completionItem: { snippetSupport: true } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    codeAction: {
      codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } },
      disabledSupport: true,
      dataSupport: true,
      resolveSupport: { properties: ['edit'] },
    },
  },
};

const documentOf = (text: string) => TextDocument.create('', '', 0, text);
const positionOf = (word: string, text = SAMPLE) => documentOf(text).positionAt(text.indexOf(word));
const rangeOf = (word: string, text = SAMPLE) => ({
  start: positionOf(word, text),
  end: documentOf(text).positionAt(text.indexOf(word) + word.length),
});
const actionsAt = (word: string, context = {}) => ({ range: rangeOf(word), context: { diagnostics: [], ...context } });
const hasError = (diagnostics: { severity?: number }[]) => diagnostics.some(({ severity }) => severity === 1);

describe('the server over stdio', () => {
  let client: StdioClient;
  beforeEach(() => void (client = new StdioClient()));
  afterEach(async () => {
    if (client.process.exitCode === null) await client.exit();
    assert.deepEqual(client.faults, []);
  });

  it('refuses requests before initialize and after shutdown, and exits with 0', async () => {
    await assert.rejects(client.ask('textDocument/hover', { uri: 'a', version: 1 }), {
      code: ErrorCodes.ServerNotInitialized,
    });
    await client.initialize(FULL);
    await assert.rejects(client.connection.sendRequest('no/such'), { code: ErrorCodes.MethodNotFound });
    const document = client.open(SAMPLE);
    assert.equal(await client.connection.sendRequest('shutdown'), null);
    await assert.rejects(client.pulled(document), { code: ErrorCodes.InvalidRequest });
    assert.equal(await client.exit(), 0);
  });

  it('takes neither an early shutdown nor a second initialize', async () => {
    await assert.rejects(client.connection.sendRequest('shutdown'), { code: ErrorCodes.ServerNotInitialized });
    await client.initialize(FULL);
    await assert.rejects(client.initialize(FULL), { code: ErrorCodes.InvalidRequest });
  });

  it('refuses a request that lacks its document, position or range', async () => {
    await client.initialize(FULL);
    const document = client.open(SAMPLE);
    const invalid = { code: ErrorCodes.InvalidParams };
    await assert.rejects(client.connection.sendRequest('textDocument/hover', {}), invalid);
    await assert.rejects(client.ask('textDocument/hover', document), invalid);
    await assert.rejects(client.ask('textDocument/inlayHint', document), invalid);
  });

  it('exits with 1 without a shutdown', async () => {
    await client.initialize(FULL);
    assert.equal(await client.exit(), 1);
  });

  it('pushes an error on its token, counted in UTF-16, and clears it on close', async () => {
    const { capabilities } = await client.initialize(FULL);
    assert.equal(capabilities.diagnosticProvider, undefined);
    const text = SAMPLE.replace('S_NOP 1', 'S_NOP /* 😀 */ $oops');
    const document = client.open(text);
    const [error] = await client.pushed(document, hasError);
    assert.deepEqual([error?.code, error?.range], ['unknown-register', rangeOf('$oops', text)]);
    const cleared = new Promise<any>((resolve) => client.onPush(document, resolve));
    client.close(document);
    assert.deepEqual((await cleared).diagnostics, []);
  });

  it('pushes versions in order, and ends on the finished list', async () => {
    await client.initialize(FULL);
    const text = AWKWARD_SHAPES['uses of one register'](4000);
    const document = client.open(text);
    const versions: number[] = [];
    client.onPush(document, ({ version }) => versions.push(version!));
    await client.pushed(document);
    const { start } = rangeOf('V_ADD_U32', text);
    for (let round = 0; round < 5; round++) {
      client.change(document, [{ range: { start, end: start }, text: 'Q' }]);
      const interim = await client.pushed(document, hasError);
      assert.ok(round > 0 || interim.some(({ code }) => code === 'missed-fold'), 'earlier findings stay');
      client.change(document, [{ range: { start, end: { ...start, character: start.character + 1 } }, text: '' }]);
    }
    const pushed = await client.pushed(
      document,
      (diagnostics) => diagnostics.some(({ code }) => code === 'findings-cut') && !hasError(diagnostics),
    );
    assert.ok(pushed.filter(({ code }) => code === 'missed-fold').length <= 100);
    assert.deepEqual(
      versions,
      versions.toSorted((a, b) => a - b),
    );
  });

  it('applies many changes at once, in either order', async () => {
    await client.initialize(FULL);
    const changes = ['S_BRANCH', 'S_MOV_B32'].map((word) => ({ range: rangeOf(word), text: `${word}Q` }));
    for (const ordered of [changes, changes.toReversed()]) {
      const document = client.open(SAMPLE);
      client.change(document, ordered);
      const errors = (await client.pulled(document)).filter(({ code }) => code === 'unknown-opcode');
      assert.deepEqual(
        errors.map(({ range }) => range.start),
        [positionOf('S_MOV_B32'), positionOf('S_BRANCH')],
      );
    }
  });

  it('publishes only the last of a burst of edits', async () => {
    await client.initialize(FULL);
    const document = client.open(SAMPLE);
    await client.pushed(document);
    const versions = new Set<number | undefined>();
    client.onPush(document, ({ version }) => versions.add(version));
    const { start } = rangeOf('S_MOV_B32');
    const frames = Array.from({ length: 100 }, () => {
      const textDocument = { uri: document.uri, version: ++document.version };
      const params = { textDocument, contentChanges: [{ range: { start, end: start }, text: ' ' }] };
      const message = JSON.stringify({ jsonrpc: '2.0', method: 'textDocument/didChange', params });
      return `Content-Length: ${message.length}\r\n\r\n${message}`;
    });
    // In one write, so that all are waiting when the server reads the first.
    client.process.stdin.write(frames.join(''));
    await client.pushed(document);
    assert.deepEqual([...versions], [document.version]);
  });

  it('gives up a request that is cancelled or overtaken by an edit', async () => {
    await client.initialize(FULL);
    const document = client.open(AWKWARD_SHAPES['uses of one register'](40_000));
    const source = new CancellationTokenSource();
    const params = { textDocument: { uri: document.uri } };
    const cancelled = client.connection.sendRequest('textDocument/diagnostic', params, source.token);
    source.cancel();
    const overtaken = client.ask('textDocument/codeLens', document);
    client.change(document, [{ range: rangeOf('# RUN'), text: '#  RUN' }]);
    await Promise.all([
      assert.rejects(cancelled, { code: LSPErrorCodes.RequestCancelled }),
      assert.rejects(overtaken, { code: LSPErrorCodes.ContentModified }),
    ]);
  });

  it('offers a merge as a versioned edit, and a pass to be resolved', async () => {
    await client.initialize(FULL);
    const document = client.open(SAMPLE);
    const actions = await client.ask<any[]>('textDocument/codeAction', document, actionsAt('GLOBAL_LOAD_DWORD %0'));
    const [change] = actions.find(({ title }) => title.startsWith('Apply load-store merge')).edit.documentChanges;
    assert.deepEqual(change.textDocument, document);
    assert.match(TextDocument.applyEdits(documentOf(SAMPLE), change.edits), /GLOBAL_LOAD_DWORDX2 %0[^]*; second/);

    const pass = actions.find(({ title }) => title === 'Run si-fold-operands on this function');
    const resolved = await client.connection.sendRequest<any>('codeAction/resolve', pass);
    assert.match(
      TextDocument.applyEdits(documentOf(SAMPLE), resolved.edit.documentChanges[0].edits),
      /V_ADD_U32_e64 7, %1/,
    );
    client.change(document, [{ text: '' }]);
    await assert.rejects(client.connection.sendRequest('codeAction/resolve', pass), {
      code: LSPErrorCodes.ContentModified,
    });
  });

  it("makes no link of a name that an action's warning quotes", async () => {
    const warned = new Promise<any>((resolve) => {
      client.connection.onNotification('window/showMessage', resolve);
      client.connection.onRequest('window/showMessageRequest', (params) => (resolve(params), null));
    });
    await client.initialize(FULL);
    const name = '"[a](command:b)"';
    const document = client.open(
      '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=machine-scheduler -o - %s\n' +
        `--- |\n  define void @${name}(ptr addrspace(3) %p) { ret void }\n...\n` +
        `---\nname: ${name}\nalignment: 1\nbody: |\n  bb.0:\n` +
        '    $vgpr0 = DS_READ_B32_gfx9 undef $vgpr1, 0, 0, implicit $exec :: (load (s32) from %ir.p, addrspace 3)\n...\n',
    );
    const start = { line: 9, character: 4 };
    const [tidy] = await client.ask<any[]>('textDocument/codeAction', document, {
      range: { start, end: start },
      context: { diagnostics: [], only: ['source.tidy'] },
    });
    await client.connection.sendRequest('codeAction/resolve', tidy);
    assert.match((await warned).message, /kept the IR of `\[a\] \(command:b\)`/);
  });

  it('disables the passes in a function with an error, naming it', async () => {
    await client.initialize(FULL);
    const document = client.open(SAMPLE.replace('S_NOP 1', 'S_NOPE 1'));
    const actions = await client.ask<any[]>(
      'textDocument/codeAction',
      document,
      actionsAt('GLOBAL_LOAD_DWORD %0', { only: ['quickfix'] }),
    );
    assert.deepEqual(
      actions.map(({ disabled }) => disabled.reason),
      ['the function has an error on line 47: LLVM 22 has no opcode `S_NOPE`'],
    );
  });

  it('answers every request of an editor', async () => {
    await client.initialize(FULL);
    const document = client.open(SAMPLE);
    const at = (word: string) => ({ position: positionOf(word) });
    const ask = (method: string, params = {}) =>
      client.ask<any>(
        method.includes('/') && !method.startsWith('semantic') ? method : `textDocument/${method}`,
        document,
        params,
      );
    assert.match((await ask('hover', at('%5.sub1'))).contents.value, /\*\*32 bits\*\*/);
    assert.deepEqual((await ask('definition', at('%5.sub1')))[0].range.start, positionOf('%5:'));
    assert.equal((await ask('references', { ...at('%5:'), context: { includeDeclaration: false } })).length, 2);
    assert.deepEqual(
      (await ask('documentHighlight', at('%5:'))).map(({ kind }: any) => kind),
      [3, 2, 2],
    );
    assert.deepEqual(await ask('prepareRename', at('%5:')), rangeOf('%5'));
    assert.equal((await ask('rename', { ...at('%5:'), newName: 'pair' })).documentChanges[0].edits.length, 3);
    await assert.rejects(ask('rename', { ...at('%5:'), newName: '%4' }), /already has %4/);
    assert.ok((await ask('completion', at('%3, %1'))).items.some(({ label }: any) => label === '%3'));
    assert.equal((await ask('signatureHelp', at('%1, 0'))).activeParameter, 2);
    assert.deepEqual(
      (await ask('inlayHint', { range: rangeOf('%3, %1, 0') })).map(({ label }: any) => label),
      ['src0:', 'src1:', 'clamp:'],
    );
    assert.deepEqual((await ask('semanticTokens/range', { range: rangeOf('%3:sreg_32') })).data, [32, 4, 2, 0, 0b11]);
    assert.equal((await ask('semanticTokens/full')).data.length % 5, 0);
    assert.equal((await ask('documentSymbol'))[1].children.length, 2);
    assert.deepEqual((await ask('foldingRange'))[0], { startLine: 0, endLine: 1, kind: 'comment' });
    assert.match((await ask('codeLens'))[1].command.title, /VGPR/);
    assert.deepEqual(
      (await ask('workspace/symbol', { query: 'GNR' })).map(({ name }: any) => name),
      ['generic'],
    );
    assert.equal((await ask('mir-lsp/functionView', at('%5:'))).blocks.length, 2);
    assert.match((await ask('mir-lsp/previewPass', { pass: 'si-shrink-instructions' })).text, /V_SWAP_B32/);
    assert.match(
      (await ask('mir-lsp/previewPass', { pass: 'si-fold-operands', ...at('G_STORE') })).reason,
      /nothing to change/,
    );
    assert.equal(await client.ask('textDocument/hover', { uri: 'untitled:closed', version: 1 }, at('%5:')), null);
  });

  it('applies settings and a switch of target without a restart', async () => {
    await client.initialize(FULL, { rules: { 'missed-swap': 'error' } });
    const document = client.open(SAMPLE);
    const swaps = (diagnostics: any[]) =>
      diagnostics
        .filter(({ code }) => code === 'missed-swap')
        .map(({ severity }) => severity)
        .join();
    await client.pushed(document, (diagnostics) => swaps(diagnostics) === '1');
    await client.connection.sendNotification('workspace/didChangeConfiguration', {
      settings: { 'mir-lsp': { mcpu: '' } },
    });
    await client.pushed(document, (diagnostics) => swaps(diagnostics) === '3');
    await client.ask('mir-lsp/setTarget', document, { options: { mcpu: 'gfx803' } });
    await client.pushed(document, (diagnostics) => swaps(diagnostics) === '');
    const { subtarget, subtargetOrigin, release } = await client.ask<any>('mir-lsp/status', document);
    assert.deepEqual([subtarget, subtargetOrigin, release], ['gfx803', 'option', 22]);
  });

  it("lets a pick, but no setting, win over a function's processor", async () => {
    await client.initialize(FULL, { mcpu: 'gfx900' });
    const text = readFileSync('test/e2e/workspace/clang.mir', 'utf8');
    const document = client.open(text);
    const shown = async (options: object) => {
      await client.ask('mir-lsp/setTarget', document, { options });
      const status = await client.ask<any>('mir-lsp/status', document, { position: positionOf('S_ENDPGM', text) });
      return `${status.subtarget}: ${subtargetOrigin(status)}`;
    };
    assert.equal(await shown({}), 'gfx90a: from the IR module');
    assert.equal(await shown({ mcpu: 'gfx1030' }), 'gfx1030: chosen for this file');
    assert.equal(await shown({ mcpu: 'gfx1200', llvm: '14' }), 'gfx90a: from the IR module');
  });

  it('asks for the settings, and reports what is wrong with them', async () => {
    client.connection.onRequest('workspace/configuration', () => [{ tables: ['no-such.table'] }]);
    const warned = new Promise<any>((resolve) => client.connection.onNotification('window/showMessage', resolve));
    await client.initialize({ workspace: { configuration: true } });
    assert.match((await warned).message, /no-such\.table/);
  });

  describe('settings', () => {
    const heard = () => {
      const messages: string[] = [];
      client.connection.onNotification('window/showMessage', ({ message }: any) => void messages.push(message));
      return messages;
    };
    const start = (params: object) =>
      client.connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {}, ...params });
    /** The server answers in order, so all that it sent before has then arrived. */
    const status = () => client.ask<any>('mir-lsp/status', client.open(SAMPLE));

    for (const [reply, subtarget] of [
      [{}, 'gfx803'],
      [[], 'gfx803'],
      [{ codeLens: { pressure: false }, mcpu: null }, 'gfx803'],
      [{ mcpu: 'gfx90a' }, 'gfx90a'],
    ] as const) {
      it(`give ${subtarget} after the reply ${JSON.stringify(reply)}`, async () => {
        const asked = new Promise<void>((resolve) =>
          client.connection.onRequest('workspace/configuration', () => (resolve(), [reply])),
        );
        await client.initialize({ workspace: { configuration: true } }, { mcpu: 'gfx803' });
        await asked;
        await status();
        assert.equal((await status()).subtarget, subtarget);
      });
    }

    it('get a warning for each wrong type and unknown rule, and none for what Lua sends', async () => {
      const messages = heard();
      const wrong = { mcpu: 900, tables: 'a', subtargetIndex: -1, codeLens: { pressure: 'no' } };
      await client.initialize({}, { ...wrong, llvm: 21, inlayHints: [], rules: { 'dead-moves': 'off' } });
      assert.equal((await status()).release, 21);
      assert.deepEqual(messages.toSorted(), [
        "mir-lsp: the setting 'codeLens.pressure' must be true or false",
        "mir-lsp: the setting 'mcpu' must be a string",
        "mir-lsp: the setting 'subtargetIndex' must be a whole number from 0 up",
        "mir-lsp: the setting 'tables' must be a list of paths",
        "mir-lsp: unknown rule 'dead-moves' in the setting 'rules'; did you mean 'dead-move'?",
      ]);
    });

    it('make no link in a warning, which waits for the end of the start', async () => {
      const messages = heard();
      await start({ initializationOptions: { llvm: '[x](command:y)' } });
      await status();
      assert.equal(messages.length, 0);
      await client.connection.sendNotification('initialized', {});
      await status();
      assert.deepEqual(messages, ["mir-lsp: '[x] (command:y)' is not a known LLVM release"]);
    });

    for (const [rootUri, folder] of [
      ['file:///no/100%/a%20b', '/no/100%/a b'],
      ['file://localhost/no/caf%C3%A9', '/no/café'],
      ['file://box/no', '/no'],
      ['file:/no', '/no'],
    ] as const) {
      it(`take paths from ${rootUri}`, async () => {
        const messages = heard();
        await start({ rootUri, initializationOptions: { tables: ['a.table'] } });
        await client.connection.sendNotification('initialized', {});
        await status();
        assert.ok(messages[0]?.startsWith(`mir-lsp: ${folder}/a.table `), messages[0]);
      });
    }
  });

  it("runs a lens's command itself", async () => {
    const { capabilities } = await client.initialize({ ...FULL, window: { showDocument: { support: true } } });
    const document = client.open(SAMPLE);
    const shown: any[] = [];
    client.connection.onRequest('window/showDocument', (params: any) => ({ success: shown.push(params) > 0 }));
    const [{ command }] = await client.ask<any[]>('textDocument/codeLens', document);
    assert.ok(capabilities.executeCommandProvider?.commands.includes(command.command));
    await client.connection.sendRequest('workspace/executeCommand', command);
    assert.deepEqual([shown[0].uri, shown[0].selection.start], command.arguments);
    for (const wrong of [{ command: 'other' }, { arguments: [] }]) {
      await assert.rejects(client.connection.sendRequest('workspace/executeCommand', { ...command, ...wrong }), {
        code: ErrorCodes.InvalidParams,
      });
    }
  });

  it('offers no action to a client that can take no edit', async () => {
    const { capabilities } = await client.initialize({});
    assert.equal(capabilities.codeActionProvider, undefined);
    const document = client.open(SAMPLE);
    assert.deepEqual(await client.ask('textDocument/codeAction', document, actionsAt('GLOBAL_LOAD_DWORD %0')), []);
    const call = { command: 'mir-lsp.applyEdit', arguments: [{ changes: {} }] };
    await assert.rejects(client.connection.sendRequest('workspace/executeCommand', call), {
      code: ErrorCodes.InvalidParams,
    });
  });

  it('advertises pull only to a client without push', async () => {
    const { capabilities } = await client.initialize({ textDocument: { diagnostic: {} } });
    assert.ok(capabilities.diagnosticProvider);
    const document = client.open(SAMPLE);
    client.onPush(document, () => client.faults.push('a push'));
    assert.ok((await client.pulled(document)).length > 0);
  });

  it('serves a client with no capabilities in plain forms', async () => {
    await client.initialize({ workspace: { applyEdit: true } });
    const document = client.open(SAMPLE);
    const hover = await client.ask<any>('textDocument/hover', document, { position: positionOf('%5:') });
    assert.deepEqual(
      [hover.contents.kind, hover.contents.value.split('\n')[0]],
      ['plaintext', '%5: 64 bits, 8 bytes, 2 dwords'],
    );
    assert.ok((await client.ask<any[]>('textDocument/documentSymbol', document)).every(({ location }) => location));
    assert.ok((await client.pulled(document)).every(({ relatedInformation, tags }) => !relatedInformation && !tags));

    const [command] = await client.ask<any[]>('textDocument/codeAction', document, actionsAt('GLOBAL_LOAD_DWORD %0'));
    const applied: any[] = [];
    client.connection.onRequest('workspace/applyEdit', ({ edit }: any) => ({ applied: applied.push(edit) > 0 }));
    await client.connection.sendRequest('workspace/executeCommand', command);
    assert.match(TextDocument.applyEdits(documentOf(SAMPLE), applied[0].changes[document.uri]), /DWORDX2 %0/);
  });
});
