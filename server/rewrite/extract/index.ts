// Turns a dump into a `.mir` file that llc reads.
import type { MachineFunction } from '../../ir/function';
import { LIT_KEYWORD } from '../../syntax/lit/test';
import type { Dump } from '../../syntax/log/model';
import { isAnalysis } from '../../syntax/log/pass-names';
import { llcRunLine, releaseComment } from '../test-head';
import { bodyOf } from './body';
import { headerOf } from './header';
import { moduleOf } from './module';
import { Omissions } from './omissions';

/** A pipeline runs these once for each kind of register, and hands the assignments on in no dump. */
const ALLOCATING = /^(?:greedy|regallocfast|virtregrewriter)$/;
const UNQUOTED_NAME = /^(?!(?:null|true|false)$)[a-z_][\w.]*$/i;

export function extractDump(fn: MachineFunction, dump: Dump): string {
  const omissions = new Omissions();
  if (fn.context.guessed) omissions.add('the processor, which is guessed from the opcodes');
  if (fn.context.file.releaseOrigin === 'default')
    omissions.add(`the release, so this file is for LLVM ${fn.target.release}; \`--llvm\` names another`);
  const body = bodyOf(fn, omissions);
  const module = moduleOf(fn, omissions);
  const header = headerOf(fn, omissions);
  const run = runLine(fn, dump, omissions);
  const { when, argument } = dump.banner ?? {};
  const origin = `# From the dump ${argument === undefined ? '' : `${when} ${argument} `}on line ${dump.line + 1} of a log.`;
  const release = releaseComment(fn.context.file.trunk ? 'trunk' : fn.target.release);
  const isNamed = fn.context.file.releaseOrigin === 'option' || fn.context.file.releaseOrigin === 'detected';
  const code = [...module, '---', ...header, 'body: |', `  ; ${labelOf(dump)}`, ...body, '...'];
  // A name or an assembly string must not become a command of the test.
  const needsEnd = code.some((line) => LIT_KEYWORD.test(line));
  const lines = [
    run,
    ...(isNamed ? [release] : []),
    ...(needsEnd ? ['# END.'] : []),
    '',
    origin,
    ...omissions.comment(),
    '',
    ...code,
  ];
  return `${lines.join('\n')}\n`;
}

function runLine({ subtarget, context }: MachineFunction, dump: Dump, omissions: Omissions): string {
  const next = dump.pipeline.passes.slice(dump.passCount).find(({ argument = '' }) => !isAnalysis(argument));
  const pass = next?.argument;
  if (pass === undefined) omissions.add('the next pass');
  else if (ALLOCATING.test(pass))
    omissions.add('which registers this round of allocation handles, and those assigned so far');
  // The function's attributes are in the module.
  const mattr = context.irFunction?.attributes.has('target-features') === true ? '' : subtarget.features;
  return llcRunLine({ mtriple: subtarget.triple, mcpu: subtarget.cpu, mattr, 'run-pass': pass ?? 'none' });
}

/** FileCheck wants at least one check. A name that llc may print in quotes is left out of it. */
function labelOf({ pipeline: { name } }: Dump): string {
  return `CHECK-LABEL: name:${UNQUOTED_NAME.test(name) ? ` ${name}` : ''}`;
}
