// The least IR module that gives the function its calling convention, its attributes and its globals.
import { dumpFrameOf } from '../../analysis/dump-frame';
import type { MachineFunction } from '../../ir/function';
import type { SymbolicOperand } from '../../ir/operands';
import type { IrName } from '../../syntax/body/nodes';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { Omissions } from './omissions';

const LDS_ADDRESS_SPACE = 3;
/** What the default work-group size leaves to a wave on every processor. */
const DEFAULT_VGPRS = 64;
const WORK_GROUP_SIZE = 'amdgpu-flat-work-group-size';

export function moduleOf(fn: MachineFunction, omissions: Omissions): string[] {
  const own = globalName({ text: fn.document.name?.text ?? '', numbered: false });
  const declarations = new Map<string, string>();
  for (const { operands } of fn.instructions) {
    for (const operand of operands) {
      if (operand.kind !== 'symbolic' || operand.node.kind !== 'global') continue;
      const name = globalName(operand.node.name);
      if (name !== own && !declarations.has(name)) declarations.set(name, declaration(operand, operand.node.name));
    }
  }
  const convention = fn.target.architecture === 'amdgpu' ? dumpFrameOf(fn).callingConvention : '';
  const attributes = [...attributesOf(fn, omissions)].map(
    ([key, value]) => ` ${quote(key)}${value && `=${quote(value)}`}`,
  );
  const definition = `define ${convention && `${convention} `}void ${own}()${attributes.length > 0 ? ' #0' : ''} {`;
  const lines = [...declarations.values(), definition, '  unreachable', '}'];
  if (attributes.length > 0) lines.push(`attributes #0 = {${attributes.join('')} }`);
  return ['--- |', ...lines.map((line) => `  ${line}`), '...'];
}

/** Numbered globals must be dense, so they get names. */
export function globalName({ text, numbered }: Pick<IrName, 'text' | 'numbered'>): string {
  if (numbered) return `@unnamed.${text}`;
  return /^[a-z$._][\w$.-]*$/i.test(text) ? `@${text}` : `@${quote(text)}`;
}

function declaration({ parent, node }: SymbolicOperand, name: IrName): string {
  const known = parent.block.fn.context.file.module?.globals.get(name.text);
  const isLds = node.targetFlags?.some(({ text }) => text === 'amdgpu-abs32-lo') === true || parent.opcode.is.DS;
  const typed = parent.opcode.name === 'G_GLOBAL_VALUE' ? parent.register(0)?.virtualRegister?.type : undefined;
  const space = known?.addressSpace ?? typed?.addressSpace ?? (isLds ? LDS_ADDRESS_SPACE : 0);
  const isFunction = known === undefined ? space === 0 : known.kind === 'function';
  return isFunction
    ? `declare void ${globalName(name)}()`
    : `${globalName(name)} = external addrspace(${space}) global i32`;
}

/** Only string attributes, which are the target's. The others describe a body that is not there. */
function attributesOf(fn: MachineFunction, omissions: Omissions): Map<string, string> {
  const stated = fn.context.irFunction?.attributes;
  if (stated !== undefined) return new Map([...stated].filter(([key]) => key.includes('-')));
  omissions.add("the function's calling convention and attributes");
  return usesManyVgprs(fn) ? new Map([[WORK_GROUP_SIZE, '1,256']]) : new Map();
}

function usesManyVgprs({ instructions }: MachineFunction): boolean {
  return instructions.some(({ operands }) =>
    operands.some((operand) => {
      const register = operand.kind === 'register' ? operand.physicalRegister : undefined;
      const isVector = register?.file === 'vgpr' || register?.file === 'agpr';
      return isVector && register.hardwareIndex + register.bits / DWORD_BITS >= DEFAULT_VGPRS;
    }),
  );
}

function quote(text: string): string {
  const escape = (character: string): string =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '\\$&');
  return `"${text.replace(/["\\]|[^ -~]/gu, escape)}"`;
}
