// Makes a file without a RUN line a test that runs.
import type { TextEdit } from '../../syntax/span';
import { lineBreakOf } from '../../syntax/text';
import type { FunctionDocument } from '../../syntax/tree';
import type { FunctionContext } from '../../target/context/model';
import { llcRunLine } from '../test-head';

/** llc applies each function's own attributes, so the flags give only what holds for all of them. */
export function runLineFor(functions: readonly FunctionContext[]): string {
  const [{ file, subtargets }] = functions as [FunctionContext];
  const [{ triple, cpu }] = subtargets;
  const sharesProcessor = functions.every((each) => each.subtargets[0].cpu === cpu);
  return llcRunLine({
    mtriple: triple,
    mcpu: sharesProcessor ? cpu : file.subtargetOrigin === 'option' ? file.subtargets[0].cpu : '',
    mattr: file.subtargetOrigin === 'module' ? '' : file.subtargets[0].features,
    'run-pass': 'none',
  });
}

/** FileCheck wants at least one check. This one stands in the body, where the update script replaces it. */
export function labelFor({ text, name, body }: FunctionDocument): TextEdit[] {
  if (name === undefined) return [];
  const label = `CHECK-LABEL: name: ${text.slice(name.start, name.end)}${lineBreakOf(text)}`;
  const { 0: indent, index = 0 } = /^[ \t]+(?=\S)/m.exec(text.slice(body.start, body.end)) ?? {};
  const start = indent === undefined ? 0 : body.start + index;
  return [{ start, end: start, text: indent === undefined ? `# ${label}` : `${indent}; ${label}` }];
}
