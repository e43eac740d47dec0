// What starts a test, or one more function of it.
import type { FileContext } from '../../target/context/model';
import type { Candidate } from './candidate';

/** Every release has it. */
const DEFAULT_PROCESSOR = 'gfx900';
const FIELD = /\$\{\d:([^}]*)\}|\$0/g;

export function testSkeleton(context: FileContext): Candidate {
  const [{ triple, cpu }] = context.subtargets;
  const processor = cpu || (context.target.architecture === 'amdgpu' ? DEFAULT_PROCESSOR : 'generic');
  // The settings may hold anything, and must not end a field.
  const [mtriple, mcpu] = [triple, processor].map((value) => value.replace(/[^\w.-]/g, ''));
  const llc = `llc -mtriple=${mtriple} -mcpu=\${1:${mcpu}} -run-pass=\${2:none} -verify-machineinstrs -o - %s`;
  return skeleton('test', 'A RUN line and a function', `# RUN: ${llc} | FileCheck %s\n\n${functionText(context, 'f')}`);
}

/** `name` must be new to the file. */
export function functionSkeleton(context: FileContext, name: string): Candidate {
  return skeleton('function', 'One more function', functionText(context, name));
}

function functionText({ target }: FileContext, name: string): string {
  const end = target.opcode('S_ENDPGM');
  const last = end === undefined ? [] : [end.slots.length > 0 ? 'S_ENDPGM 0' : 'S_ENDPGM'];
  const body = [`; CHECK-LABEL: name: \${3:${name}}`, ...last.map((line) => `; CHECK: ${line}`), '$0', ...last];
  const header = ['---', `name: \${3:${name}}`, 'tracksRegLiveness: true', 'body: |', '  bb.0:'];
  return [...header, ...body.map((line) => `    ${line}`), '...', ''].join('\n');
}

function skeleton(label: string, detail: string, snippet: string): Candidate {
  return { label, kind: 'skeleton', detail, snippet, text: snippet.replace(FIELD, '$1').replace(/ +$/gm, '') };
}
