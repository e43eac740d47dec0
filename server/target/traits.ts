import { OPCODE_TRAITS, type Opcode, type OpcodeTrait } from './model';

export function traitRecord(traits: readonly OpcodeTrait[]): Opcode['is'] {
  // Parsed objects all get one fast shape in V8; built key by key, one this large would be a hash table.
  return JSON.parse(`{${OPCODE_TRAITS.map((trait) => `"${trait}":${traits.includes(trait)}`).join()}}`) as Opcode['is'];
}
