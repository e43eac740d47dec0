// What a user waits for in an editor, measured from the client's side of the pipe.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { DiagnosticSeverity, type Diagnostic, type Position } from 'vscode-languageserver';
import { Random } from '../generators/random';
import { StdioClient, type ClientDocument } from '../stdio-client';
import { percentile95, timed } from './measure';

const ROUNDS = 30;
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
  return withServer([], async (client) => {
    const document = client.open(text);
    await client.pulled(document);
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
  return withServer([], async (client) => {
    const document = client.open(text);
    await client.pulled(document);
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
    return percentile95(times);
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
  return text
    .split('\n')
    .flatMap((source, line) => (/^ +%.* = /.test(source) ? [{ line, character: source.indexOf('=') + 2 }] : []));
}

function hasErrorOn(diagnostics: readonly Diagnostic[], line: number): boolean {
  return diagnostics.some(({ severity, range }) => severity === DiagnosticSeverity.Error && range.start.line === line);
}
