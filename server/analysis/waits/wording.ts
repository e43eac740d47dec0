import { operandName } from '../../ir/print';
import type { Access, Need } from './access';

/** Such as "reads `$vgpr2`". */
export function needPhrase({ action, operand, guarded }: Need): string {
  return `${action === 'returns' ? 'returns with' : action} \`${operandName(operand ?? guarded)}\``;
}

export function accessLabel({ access, guarded }: Need & { readonly access: Access }): string {
  const name = `\`${operandName(guarded)}\``;
  return access.writes.includes(guarded) ? `the access that writes ${name}` : `the access that reads ${name}`;
}
