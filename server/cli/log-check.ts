import { diagnose, type Diagnostic } from '../ide/diagnostics';
import { verificationOf } from '../ide/log/verify';
import type { Snapshot } from '../ide/snapshot';

const MOST_GARBAGE_BYTES = 96 * 1024 * 1024;

/**
 * Verifies a log in bounded memory. V8 lets the heap grow to a multiple of what was live, which amid a large dump is
 * much. Between two dumps little is, so a collection there is cheap.
 */
export function diagnoseLog(snapshot: Snapshot): Diagnostic[] {
  const v8 = process.getBuiltinModule('node:v8');
  const verification = verificationOf(snapshot);
  const steps = diagnose(snapshot);
  let [progress, live] = [0, 0];
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done === true) return step.value;
    if (progress === verification.progress) continue;
    progress = verification.progress;
    if (v8.getHeapStatistics().used_heap_size < live + MOST_GARBAGE_BYTES) continue;
    v8.setFlagsFromString('--expose-gc');
    process.getBuiltinModule('node:vm').runInNewContext('gc()');
    live = v8.getHeapStatistics().used_heap_size;
  }
}
