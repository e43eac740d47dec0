import { inTemporaryFolder, runProgram, shellWord, type Job, type Result } from './process';

export interface LlcJob extends Pick<Job, 'program' | 'timeoutSeconds' | 'signal'> {
  /** Flags that `vetFlags` has allowed. */
  readonly flags: readonly string[];
  readonly input: string;
  /** MIR by default. */
  readonly language?: 'mir' | 'ir';
}

/** Runs llc on a text, with no shell, in an empty folder that is removed afterwards. */
export function runLlc(job: LlcJob): Promise<Result> {
  return inTemporaryFolder((folder) => runProgram({ ...job, arguments: argumentsOf(job), folder }));
}

/** The job's command, quoted so that it can be pasted into a shell. */
export function commandLine(job: Pick<LlcJob, 'program' | 'flags' | 'language'>, inputPath: string): string {
  return `${[job.program, ...argumentsOf(job)].map(shellWord).join(' ')} < ${shellWord(inputPath)}`;
}

function argumentsOf({ flags, language = 'mir' }: Pick<LlcJob, 'flags' | 'language'>): string[] {
  return [...flags, '-x', language, '-o', '-', '-'];
}
