import { OPCODE_TRAITS, type Opcode, type OpcodeTrait } from './model';

const ALL_FALSE = `{"${OPCODE_TRAITS.join('":false,"')}":false}`;

export function traitRecord(traits: readonly OpcodeTrait[]): Opcode['is'] {
  // Parsed objects all get one fast shape in V8; built key by key, one this large would be a hash table.
  const record = JSON.parse(ALL_FALSE) as Record<OpcodeTrait, boolean>;
  for (const trait of traits) record[trait] = true;
  return record;
}
