// Where the passes part from llc on purpose. Their pages in docs/ say why.
import { LoopForest } from '../../server/analysis/loops';
import { cachePolicy } from '../../server/ir/cache-policy';
import { findWrite } from '../../server/ir/effects';
import type { MachineFunction } from '../../server/ir/function';
import type { Instruction } from '../../server/ir/instruction';
import { sameValue, type Operand } from '../../server/ir/operands';
import type { NearMiss } from '../../server/passes/attempt';
import { STEPPED_PASSES } from '../../server/passes/index';
import type { Pass } from '../../server/passes/pass';
import { waitOpcode } from '../../server/target/amdgpu/counters';
import { DWORD_BITS, specialRegister } from '../../server/target/amdgpu/registers';

/** An instruction of the input, with the reasons that the pass gives for leaving it. */
interface Site {
  readonly fn: MachineFunction;
  readonly instruction: Instruction;
  readonly misses: readonly NearMiss[];
}

type Causes = Readonly<Record<string, (site: Site) => boolean>>;

const CAUSES: Readonly<Record<string, Causes>> = {
  'si-load-store-opt': {
    ...reasons('gds', 'status-result', 'packed-d16', 'image-data-size', 'several-memory-operands', 'implicit-def'),
    ...reasons('labelled', 'strict-bounds'),
    'cache policy of a typed buffer': (site) =>
      site.instruction.opcode.is.MTBUF &&
      hasLaterAccess(
        site,
        (later) => sameBase(site.instruction, later) && cachePolicy(site.instruction) !== cachePolicy(later),
      ),
    'write to half of $exec': (site) =>
      hasLaterAccess(site, (later, execWrites) => sameBase(site.instruction, later) && execWrites.some(isHalf)),
    'shared address across a change of $exec': (site) =>
      hasSummedAddress(site.instruction) &&
      hasLaterAccess(site, (later, execWrites) => execWrites.length > 0 && hasSummedAddress(later)),
  },
  'si-shrink-instructions': {
    ...reasons('exec-changes', 'clobbered-by-call', 'temporary-redefined', 'result-redefined', 'indexed-move'),
    ...reasons('carry-clamp', 'labelled'),
    'upper part of a constant': readsUpperPartOfConstant,
  },
  'si-fold-operands': {
    ...reasons(
      'redefined',
      'divergent-loop',
      'source-modifier',
      'mode-changes',
      'bundled',
      'labelled',
      'inline-upper-half',
    ),
    'src1 of DPP': (site) => site.instruction.opcode.is.DPP && gives(site, 'cannot-swap'),
    'carry with a clamp': (site) => gives(site, 'short-carry') && site.instruction.field('clamp') !== 0,
    'carry in a physical register': ({ instruction }) =>
      /_CO_U32_e64$/.test(instruction.opcode.canonical) && instruction.register('sdst')?.physicalRegister !== undefined,
    'or with -1': isOrWithAllOnes,
  },
  'si-insert-waitcnts': {
    'soft wait that a back edge needs': ({ fn, instruction }) =>
      waitOpcode(instruction.opcode)?.soft === true &&
      !fn.hasOpcode(isWriteBack) &&
      isReachedByBackEdge(fn, instruction),
    'write-back that counts': ({ instruction }) => isWriteBack(instruction.opcode),
    'xcnt for $scc': ({ instruction }) => /^S_BARRIER_(?:SIGNAL_ISFIRST|LEAVE)/.test(instruction.opcode.canonical),
  },
};

/** Where both sides rewrite the instruction at fault, the lines that differ are those around it. */
const TRACES: Readonly<Record<string, RegExp>> = {
  'cache policy of a typed buffer': /TBUFFER/,
  'shared address across a change of $exec': /V_ADD_CO_U32/,
  'carry in a physical register': /= COPY \$vcc/,
  'or with -1': /_MOV_B32|-1\b/,
  'soft wait that a back edge needs': /^S_WAIT/,
  'write-back that counts': /^S_WAITCNT /,
  'xcnt for $scc': /^S_WAIT_XCNT /,
};

/** The cause must lie in an instruction whose operation, or trace, is on a line that only one side has. */
export function findDeliberateCause(pass: Pass, fn: MachineFunction, differing: readonly string[]): string | undefined {
  const operations = new Set(differing.flatMap((line) => line.split(' ').map(operationOf)));
  const stepped = STEPPED_PASSES.find((each) => each === pass);
  for (const instruction of fn.instructions) {
    const { opcode } = instruction;
    const differs = [opcode, opcode.related('commuted')].some((each) => each && operations.has(operationOf(each.name)));
    const attempts = differs && stepped ? stepped.examine(instruction) : [];
    const site = { fn, instruction, misses: attempts.filter((attempt) => attempt.kind === 'blocked') };
    for (const [name, applies] of Object.entries(CAUSES[pass.name] ?? {})) {
      if (applies(site) && (differs || differing.some((line) => TRACES[name]?.test(line)))) return name;
    }
  }
  return undefined;
}

function isWriteBack({ canonical }: Instruction['opcode']): boolean {
  return canonical === 'BUFFER_WBL2';
}

function isReachedByBackEdge(fn: MachineFunction, { block }: Instruction): boolean {
  const loops = new LoopForest(fn);
  const above = new Set([block]);
  for (const each of above) for (const predecessor of each.predecessors) above.add(predecessor);
  return [...above].some((each) => loops.loopOf(each) !== undefined);
}

function operationOf(opcode: string): string {
  return opcode.replace(/_e(?:32|64)$|(?<=_DWORD)X\d+/, '');
}

function reasons(...names: string[]): Causes {
  return Object.fromEntries(names.map((name) => [name, (site: Site) => gives(site, name)]));
}

function gives({ misses }: Site, name: string): boolean {
  return misses.some(({ reason }) => reason === name);
}

/** `test` is also given the writes to `$exec` that lie between the two. */
function hasLaterAccess(
  { fn, instruction }: Site,
  test: (later: Instruction, execWrites: readonly Operand[]) => boolean,
): boolean {
  const exec = specialRegister(fn.target, 'exec');
  const execWrites: Operand[] = [];
  for (let later = instruction.next; later !== undefined; later = later.next) {
    if (later.opcode.is.mayStore === instruction.opcode.is.mayStore && test(later, execWrites)) return true;
    const write = findWrite(later, exec, fn.target);
    if (write !== undefined) execWrites.push(write);
  }
  return false;
}

function sameBase(a: Instruction, b: Instruction): boolean {
  const [first, second] = [a, b].map(
    (access) => access.operand('addr') ?? access.operand('vaddr') ?? access.operand('srsrc'),
  );
  return first !== undefined && second !== undefined && sameValue(first, second);
}

function isHalf(execWrite: Operand): boolean {
  return execWrite.kind === 'register' && execWrite.bits === DWORD_BITS;
}

function hasSummedAddress(access: Instruction): boolean {
  const sequence = access.opcode.is.FLAT ? definitionOf(access.operand('vaddr')) : undefined;
  return definitionOf(sequence?.operand(1))?.opcode.canonical === 'V_ADD_CO_U32_e64';
}

function readsUpperPartOfConstant({ instruction: { opcode, operands } }: Site): boolean {
  const isUpperPart = (operand: Operand): boolean =>
    operand.kind === 'register' &&
    (operand.subReg?.offset ?? 0) > 0 &&
    definitionOf(operand)?.opcode.is.moveImmediate === true;
  return opcode.is.VOP3 && operands.some(isUpperPart);
}

function isOrWithAllOnes({ instruction }: Site): boolean {
  const isAllOnes = (source: Operand | undefined): boolean => {
    const constant = source?.kind === 'register' ? definitionOf(source)?.operand(1) : source;
    return constant?.kind === 'immediate' && BigInt.asIntN(32, constant.value) === -1n;
  };
  const sources = [instruction.operand('src0'), instruction.operand('src1')];
  return /^[SV]_OR_B32/.test(instruction.opcode.canonical) && sources.some(isAllOnes);
}

function definitionOf(operand: Operand | undefined): Instruction | undefined {
  return operand?.kind === 'register' ? operand.virtualRegister?.definition : undefined;
}
