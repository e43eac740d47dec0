// What a user waits for in an editor, measured from the client's side of the pipe.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { DiagnosticSeverity, type Diagnostic, type Position } from 'vscode-languageserver';
import { Random } from '../generators/random';
import { StdioClient, type ClientDocument } from '../stdio-client';
import { percentile, timed } from './measure';

const ROUNDS = 30;
const LIST_ROUNDS = 9;
const CAPABILITIES = { textDocument: { publishDiagnostics: { relatedInformation: true } } };
const REPORT_HEAP =
  'data:text/javascript,process.on("SIGUSR2",()=>{gc();console.error(process.memoryUsage().heapUsed)})';

/** The 95th percentile from a key that misspells an opcode to its error, and from its undoing to the error's end. */
export function keystrokeTime(text: string): Promise<number> {
  return whileTyping(text, (client, document, { line }, isWrong) =>
    client.pushed(document, (diagnostics) => hasErrorOn(diagnostics, line) === isWrong),
  );
}

/** The 95th percentile from a key to the answer to a request that is sent right after it. */
export function requestTime(text: string, method: string): Promise<number> {
  return whileTyping(text, (client, document, position) => client.ask(method, document, { position }));
}

export async function startTime(text: string): Promise<number> {
  const start = performance.now();
  return withServer([], async (client) => {
    await client.pushed(client.open(text));
    return performance.now() - start;
  });
}

/** From one change of many edits, as a rename sends, to the finished diagnostics. */
export function manyEditsTime(text: string, count: number): Promise<number> {
  return withOpen(text, async (client, document) => {
    const changes = opcodePositions(text)
      .slice(0, count)
      .reverse()
      .map((start) => ({ range: { start, end: start }, text: ' ' }));
    return timed(() => {
      client.change(document, changes);
      return client.pulled(document);
    });
  });
}

/** From the first of a burst of changes, each sent on its own, to the answer to a hover that follows them. */
export function burstTime(text: string, count: number): Promise<number> {
  return withOpen(text, (client, document) => {
    const positions = opcodePositions(text).slice(0, count);
    return timed(() => {
      for (const start of positions) client.change(document, [{ range: { start, end: start }, text: ' ' }]);
      return client.ask('textDocument/hover', document, { position: positions[0] });
    });
  });
}

/** The median from a key to the finished list. */
export function finishedListTime(text: string): Promise<number> {
  return withOpen(text, async (client, document) => {
    const random = new Random(1);
    const positions = opcodePositions(text);
    const times: number[] = [];
    for (let round = 0; round < LIST_ROUNDS; round++) {
      const start = random.pick(positions);
      await sleep(random.between(60, 260));
      times.push(
        await timed(() => {
          client.change(document, [{ range: { start, end: start }, text: ' ' }]);
          return client.pulled(document);
        }),
      );
    }
    return percentile(times, 0.5);
  });
}

/** The longest that a cheap request waits while the code actions of a selection are worked out, and their own time. */
export function selectionTimes(text: string, lines: number): Promise<{ blocked: number; total: number }> {
  return withOpen(text, async (client, document) => {
    const random = new Random(1);
    const positions = opcodePositions(text);
    const times = { blocked: 0, total: 0 };
    for (let round = 0; round < LIST_ROUNDS; round++) {
      const start = random.pick(positions);
      const range = { start, end: { line: start.line + lines, character: 0 } };
      let isDone = false;
      const actions = timed(() =>
        client.ask('textDocument/codeAction', document, { range, context: { diagnostics: [] } }),
      );
      void actions.finally(() => (isDone = true));
      while (!isDone) {
        const wait = await timed(() => client.ask('textDocument/signatureHelp', document, { position: start }));
        times.blocked = Math.max(times.blocked, wait);
      }
      times.total = Math.max(times.total, await actions);
    }
    return times;
  });
}

/** How many megabytes the heap grows by in so many rounds of open, edit and close, after as many to warm it up. */
export function heapGrowth(text: string, rounds: number): Promise<number> {
  return withServer(['--expose-gc', '--import', REPORT_HEAP], async (client) => {
    const heapAfterRounds = async (): Promise<number> => {
      for (let round = 0; round < rounds; round++) {
        const document = client.open(text);
        client.change(document, [{ text: text.replace('S_ENDPGM 0', `S_NEW_${document.uri.replace(/\W/g, '_')}`) }]);
        await client.pulled(document);
        client.close(document);
      }
      client.process.kill('SIGUSR2');
      return Number(await once(client.process.stderr, 'data'));
    };
    const warm = await heapAfterRounds();
    return ((await heapAfterRounds()) - warm) / 2 ** 20;
  });
}

type Wait = (client: StdioClient, document: ClientDocument, position: Position, isWrong: boolean) => Promise<unknown>;

function whileTyping(text: string, wait: Wait): Promise<number> {
  return withOpen(text, async (client, document) => {
    const random = new Random(1);
    const positions = opcodePositions(text);
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      const start = random.pick(positions);
      for (const isWrong of [true, false]) {
        await sleep(random.between(60, 260));
        const end = { ...start, character: start.character + Number(!isWrong) };
        times.push(
          await timed(() => {
            client.change(document, [{ range: { start, end }, text: isWrong ? 'Q' : '' }]);
            return wait(client, document, start, isWrong);
          }),
        );
      }
    }
    return percentile(times, 0.95);
  });
}

/** Starts the work once the text has been analysed. */
function withOpen<Result>(
  text: string,
  work: (client: StdioClient, document: ClientDocument) => Promise<Result>,
): Promise<Result> {
  return withServer([], async (client) => {
    const document = client.open(text);
    await client.pulled(document);
    return work(client, document);
  });
}

async function withServer<Result>(
  nodeFlags: string[],
  work: (client: StdioClient) => Promise<Result>,
): Promise<Result> {
  const client = new StdioClient(nodeFlags);
  try {
    await client.initialize(CAPABILITIES);
    return await work(client);
  } finally {
    await client.exit();
  }
}

function opcodePositions(text: string): Position[] {
  const lines = text.split('\n');
  const body = lines.findIndex((source) => source.startsWith('body:'));
  return lines.flatMap((source, line) =>
    line > body && /^ +[^;]* = [A-Z]/.test(source) ? [{ line, character: source.indexOf('=') + 2 }] : [],
  );
}

function hasErrorOn(diagnostics: readonly Diagnostic[], line: number): boolean {
  return diagnostics.some(({ severity, range }) => severity === DiagnosticSeverity.Error && range.start.line === line);
}
