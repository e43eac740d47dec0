import type { Rule } from '../../verify/rule';
import { mmoAddressSpace } from './mmo-address-space';
import { mmoTooSmall } from './mmo-too-small';
import { multiMmo } from './multi-mmo';

export const MEMORY_RULES: readonly Rule[] = [multiMmo, mmoTooSmall, mmoAddressSpace];
