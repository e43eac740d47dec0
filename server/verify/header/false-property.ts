import type { MachineFunction } from '../../ir/function';
import { PROPERTY_WORDS } from '../../ir/info/dump';
import type { Property } from '../../ir/info/model';
import { isPhi } from '../../ir/instruction';
import { scalarAt } from '../../syntax/yaml';
import type { Opcode } from '../../target/model';
import type { Related, Rule, RuleContext } from '../rule';
import { replaceText } from '../suggest';
import { inQuotes } from './fields';

const CHECKED_SINCE = 20;
/** Before it, the verifier lets a register's only def be that of a part. */
const WHOLE_SSA_DEFS_SINCE = 23;

/** The value of each key that the function can contradict, and what finds the contradiction. */
const PROPERTIES: readonly (readonly [Property, boolean, (fn: MachineFunction) => Related | undefined])[] = [
  ['isSSA', true, findNonSsa],
  ['noPhis', true, (fn) => findOpcode(fn, isPhi)],
  ['noVRegs', true, findVirtualRegister],
  ['hasFakeUses', false, (fn) => findOpcode(fn, ({ name }) => name === 'FAKE_USE')],
];

export const falseProperty: Rule = {
  code: 'false-property',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: 'The header states `isSSA`, `noPhis`, `noVRegs` or `hasFakeUses` against what the body holds, or a dump does.',
    why: 'llc computes these properties, and rejects a claim that is stronger than the facts.',
    bad: 'name: f\nnoVRegs: «true»\nbody: |\n  bb.0:\n    %0:vgpr_32 = IMPLICIT_DEF',
    good: 'name: f\nnoVRegs: false\nbody: |\n  bb.0:\n    %0:vgpr_32 = IMPLICIT_DEF',
  },
  checkFunction(context) {
    const { fn } = context;
    if (fn.form === 'dump') return checkDump(context);
    if (fn.target.release < CHECKED_SINCE) return;
    for (const [key, claim, findWitness] of PROPERTIES) {
      const node = scalarAt(fn.document.header, key);
      const witness = fn.info.properties[key] === claim ? findWitness(fn) : undefined;
      if (node === undefined || witness === undefined) continue;
      context.report(node, `\`${key}\` cannot be ${claim}: ${witness.message}`, {
        related: [witness],
        fixes: () => [replaceText(inQuotes(node), String(!claim))],
      });
    }
  },
};

/** A dump's first line is what the passes have claimed. llc's verifier holds them to it. */
function checkDump(context: RuleContext): void {
  for (const [key, claim, findWitness] of PROPERTIES) {
    const witness = key !== 'hasFakeUses' && context.fn.info.properties[key] === claim && findWitness(context.fn);
    if (witness) context.report(witness, `the dump says \`${PROPERTY_WORDS[key]}\`, but ${witness.message}`);
  }
}

function findNonSsa(fn: MachineFunction): Related | undefined {
  const takesPart = fn.form === 'dump' && fn.target.release < WHOLE_SSA_DEFS_SINCE;
  for (const register of fn.registers) {
    if (register.defs.count <= 1 && register.defs.first?.subReg === undefined) continue;
    // A line that is cut short or broken in two starts with what only looks like a def.
    const defs = register.defs.toArray().filter(({ parent }) => !parent.isBroken);
    const last = defs.at(-1);
    if (last === undefined || (defs.length === 1 && (last.subReg === undefined || takesPart))) continue;
    return {
      ...last.span,
      message: `\`%${register.name}\` is defined ${defs.length > 1 ? 'more than once' : 'in part'}`,
    };
  }
  return undefined;
}

function findOpcode(fn: MachineFunction, test: (opcode: Opcode) => boolean): Related | undefined {
  const [found] = fn.select(test);
  return found && { ...found.opcodeSpan, message: `the function has a \`${found.opcode.name}\`` };
}

function findVirtualRegister(fn: MachineFunction): Related | undefined {
  for (const register of fn.registers) {
    const span = register.mentions().find(({ parent }) => !parent.isBroken)?.span ?? register.declaration;
    if (span !== undefined)
      return { start: span.start, end: span.end, message: `the function has \`%${register.name}\`` };
  }
  return undefined;
}
