import { reversePostorder } from '../../../analysis/control-flow';
import { anyInBundle } from '../../../ir/effects';
import type { Block } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import type { Span } from '../../../syntax/span';
import type { Rule, RuleContext } from '../../rule';
import { edgesAreSound } from '../facts';
import { SINCE } from '../since';
import { frameMarkers, opensFrame } from './call-frames';

interface Fault {
  readonly span: Span;
  readonly message: string;
  readonly opener: Instruction | undefined;
}

export const unbalancedCallFrame: Rule = {
  code: 'unbalanced-call-frame',
  severity: 'error',
  stage: 'verifier',
  restsOnTables: true,
  docs: {
    what: '`ADJCALLSTACKUP` and `ADJCALLSTACKDOWN` are nested, unpaired or of different sizes along some path.',
    why: 'Each pair brackets one call, and every path into a block must bring the same stack depth.',
    bad: 'ADJCALLSTACKUP 16, 0, implicit-def $scc\n«ADJCALLSTACKDOWN» 8, 0, implicit-def $scc',
    good: 'ADJCALLSTACKUP 16, 0, implicit-def $scc\nADJCALLSTACKDOWN 16, 0, implicit-def $scc',
  },
  checkFunction(context) {
    const markers = frameMarkers(context);
    if (markers.length === 0 || !edgesAreSound(context)) return;
    // A line that cannot be read may be the missing half of a pair.
    if (context.fn.hasOpcode(({ known }) => !known)) return;
    if (markers.some((marker) => context.isFaulty(marker) || marker.immediate(0) === undefined)) return;
    const fault = findFault(context, new Set(markers));
    if (fault === undefined) return;
    const related = fault.opener === undefined ? [] : [{ ...fault.opener.opcodeSpan, message: 'the frame opens here' }];
    context.report(fault.span, fault.message, { related });
  },
};

/** Only the first, as every later depth rests on it. */
function findFault(context: RuleContext, markers: ReadonlySet<Instruction>): Fault | undefined {
  const openAtStart = new Map<Block, Instruction | undefined>();
  for (const block of reversePostorder(context.fn)) {
    let opener = openAtStart.get(block);
    openAtStart.set(block, opener);
    const stated = statedSizeFault(context, block, opener);
    if (stated !== undefined) return stated;
    for (let marker = block.first; marker !== undefined; marker = marker.next) {
      if (!markers.has(marker)) continue;
      const opens = opensFrame(marker, context.target.architecture);
      const message = markerFault(marker, opens, opener);
      if (message !== undefined) return { span: marker.opcodeSpan, message, opener };
      opener = opens ? marker : undefined;
    }
    const last = block.last?.bundle ?? block.last;
    if (opener !== undefined && last !== undefined && anyInBundle(last, ({ opcode }) => opcode.is.return)) {
      return { span: last.opcodeSpan, message: 'the function returns with a call frame still open', opener };
    }
    for (const successor of block.successors) {
      if (!openAtStart.has(successor)) openAtStart.set(successor, opener);
      const other = openAtStart.get(successor);
      if (sizeOf(other) === sizeOf(opener)) continue;
      const message = `paths into \`${successor.name}\` disagree on the open call frame`;
      return { span: successor.labelSpan, message, opener: opener ?? other };
    }
  }
  return undefined;
}

function markerFault(marker: Instruction, opens: boolean, opener: Instruction | undefined): string | undefined {
  const { name } = marker.opcode;
  if (opens) return opener === undefined ? undefined : `${name} opens a call frame inside another`;
  if (opener === undefined) return `${name} closes a call frame, but none is open`;
  const size = Number(marker.immediate(0));
  return size === sizeOf(opener)
    ? undefined
    : `${name} frees ${size} bytes, but the open call frame has ${sizeOf(opener)}`;
}

function statedSizeFault(
  { fn, target }: RuleContext,
  block: Block,
  opener: Instruction | undefined,
): Fault | undefined {
  const { label } = block;
  if (label === undefined || target.release < SINCE.callFrameSize) return undefined;
  const attribute = label.attributes.find(({ keyword }) => keyword === 'call-frame-size');
  const written = attribute && fn.document.text.slice(block.offset + attribute.start, block.offset + attribute.end);
  const stated = written === undefined ? 0 : Number(/\w+$/.exec(written)?.[0]);
  const size = sizeOf(opener) ?? 0;
  if (stated === size) return undefined;
  const message = `\`${block.name}\` starts with ${size} bytes of call frame, so its label needs \`call-frame-size ${size}\``;
  return { span: block.labelSpan, message, opener };
}

function sizeOf(opener: Instruction | undefined): number | undefined {
  return opener && Number(opener.immediate(0)) + Number(opener.immediate(1) ?? 0);
}
