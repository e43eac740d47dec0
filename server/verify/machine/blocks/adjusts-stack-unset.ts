import { booleanAt, scalarAt } from '../../../syntax/yaml';
import type { Rule } from '../../rule';
import { replaceText } from '../../suggest';
import { inSsaForm, reachableBlocks } from '../facts';
import { SINCE } from '../since';
import { frameMarkers } from './call-frames';

export const adjustsStackUnset: Rule = {
  code: 'adjusts-stack-unset',
  severity: 'error',
  stage: 'verifier',
  restsOnTables: true,
  docs: {
    what: 'A function that has left SSA form opens a call frame, but `frameInfo` lacks `adjustsStack: true`.',
    why: 'From LLVM 19, instruction selection sets the flag and frame lowering relies on it.',
    bad: 'name: f\nisSSA: false\nbody: |\n  bb.0:\n    «ADJCALLSTACKUP» 0, 0, implicit-def $scc\n    ADJCALLSTACKDOWN 0, 0, implicit-def $scc',
    good: 'name: f\nisSSA: false\nframeInfo:\n  adjustsStack: true\nbody: |\n  bb.0:\n    ADJCALLSTACKUP 0, 0, implicit-def $scc\n    ADJCALLSTACKDOWN 0, 0, implicit-def $scc',
    fixSafety: 'Unsafe: it changes the frame that llc lays out.',
  },
  checkFunction(context) {
    const { info, document } = context.fn;
    if (context.target.release < SINCE.adjustsStack || document.problems.length > 0) return;
    if (info.frame?.adjustsStack !== false) return;
    const written = scalarAt(document.header, 'frameInfo', 'adjustsStack');
    if (written !== undefined && booleanAt(written) !== false) return;
    const marker = frameMarkers(context).find(({ block }) => reachableBlocks(context).has(block));
    if (marker === undefined || inSsaForm(context)) return;
    context.report(
      marker.opcodeSpan,
      `outside SSA form, ${marker.opcode.name} needs \`adjustsStack: true\` in \`frameInfo\``,
      {
        fixes: () => (written === undefined ? [] : [replaceText(written, 'true', 'Set `adjustsStack: true`')]),
      },
    );
  },
};
