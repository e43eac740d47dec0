// Shares the files of a long `check` among threads. Each takes the next file that is left, the main thread too.
// Node's modules for this are loaded on demand, since they would slow the start of every short run.
import { join } from 'node:path';
import type { Worker } from 'node:worker_threads';
import { complaint } from '../output';
import type { Source } from '../paths';
import { readPlan, type Plan } from './plan';
import { emptyReport, reportOn, type Report } from './report';
import { WORKER_MARK } from './worker-mark';

interface Job {
  readonly args: readonly string[];
  readonly colour: boolean;
  readonly sources: readonly Source[];
}

interface Share extends Job {
  /** The index of the thread's first file. */
  readonly first: number;
  /** One shared number: the index of the next file that no thread has taken. */
  readonly next: Int32Array;
}

/** A thread compiles the program and decodes the tables anew, which less input than this does not repay. */
const BYTES_PER_THREAD = 1024 * 1024;
/** Each thread has a heap of its own, so a large machine is not filled unless `--jobs` asks for it. */
const DEFAULT_MOST_THREADS = 8;

/** The report on each file, in their order. */
export async function* reportsOf(plan: Plan, job: Job): AsyncGenerator<Report> {
  const threads = threadCount(job.sources, plan.jobs);
  if (threads > 1) yield* reportsFromThreads(plan, job, threads);
  else for (const source of job.sources) yield reportOn(source, plan);
}

/** What a worker thread runs. */
export function work(): void {
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads');
  const { args, colour, sources, first, next } = workerData as Share;
  const plan = readPlan(args, colour);
  for (let index = first; index < sources.length; index = Atomics.add(next, 0, 1)) {
    parentPort?.postMessage([index, reportOn(sources[index] as Source, plan)]);
  }
}

function threadCount(sources: readonly Source[], jobs: number | undefined): number {
  const bytes = sources.reduce((sum, { size }) => sum + size, 0);
  const useful = Math.min(sources.length, Math.floor(bytes / BYTES_PER_THREAD));
  if (useful <= 1) return 1;
  return Math.min(
    useful,
    jobs ?? Math.min(process.getBuiltinModule('node:os').availableParallelism(), DEFAULT_MOST_THREADS),
  );
}

async function* reportsFromThreads(plan: Plan, job: Job, threads: number): AsyncGenerator<Report> {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const { sources } = job;
  const next = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)).fill(threads);
  const ready = new Map<number, Report>();
  const running = new Set<Worker>();
  let failure = 'it ended early';
  let wake: (() => void) | undefined;
  for (let first = 1; first < threads; first++) {
    const worker = new Worker(join(__dirname, 'mir-lsp.js'), {
      env: { [WORKER_MARK]: '1' },
      workerData: { ...job, first, next } satisfies Share,
    });
    running.add(worker);
    worker.on('message', ([index, report]: [number, Report]) => {
      ready.set(index, report);
      wake?.();
    });
    worker.on('error', (error) => (failure = error.message));
    worker.on('exit', () => {
      running.delete(worker);
      wake?.();
    });
  }

  try {
    let own = 0;
    for (const [index, { name }] of sources.entries()) {
      while (!ready.has(index) && (own < sources.length || running.size > 0)) {
        if (own < sources.length) {
          ready.set(own, reportOn(sources[own] as Source, plan));
          own = Atomics.add(next, 0, 1);
          await new Promise(setImmediate);
        } else await new Promise<void>((resolve) => (wake = resolve));
      }
      yield (
        ready.get(index) ?? emptyReport('failed', complaint(`${name}: not checked, as its thread failed: ${failure}`))
      );
      ready.delete(index);
    }
  } finally {
    for (const worker of running) worker.unref();
  }
}
