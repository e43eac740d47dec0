// The properties that llc computes when it loads a function. The header may state a weaker one.
import type { MachineFunction } from '../ir/function';
import { isPhi } from '../ir/instruction';

export function isSsa(fn: MachineFunction): boolean {
  return fn.info.properties.isSSA !== false && hasSsaForm(fn);
}

export function hasSsaForm(fn: MachineFunction): boolean {
  for (const { defs } of fn.registers) {
    if (defs.count > 1 || defs.first?.subReg !== undefined) return false;
  }
  return true;
}

export function mayHavePhis(fn: MachineFunction): boolean {
  return fn.info.properties.noPhis === false || fn.hasOpcode(isPhi);
}

export function tracksLiveness(fn: MachineFunction): boolean {
  return fn.info.properties.tracksRegLiveness === true;
}
