// Physical registers that several passes write into new instructions.
import { RegisterOperand } from '../../ir/operands';
import { specialRegister } from '../../target/amdgpu/registers';
import type { Target } from '../../target/model';

export function nullOperand(target: Target, flags: number): RegisterOperand {
  return new RegisterOperand(specialRegister(target, 'sgpr_null'), undefined, flags);
}

/** The name of `count` consecutive VGPRs, which the target may have no register for. */
export function vgprsName(first: number, count: number): string {
  return Array.from({ length: count }, (_, at) => `vgpr${first + at}`).join('_');
}
