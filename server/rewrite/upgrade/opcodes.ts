// What another release calls an opcode.
import type { Opcode, Subtarget, Target } from '../../target/model';

/** The renames that the tables do not record. Each applies where the target lacks the name and has the result. */
const RENAMES: readonly (readonly [former: RegExp, later: string])[] = [
  // These two existed for one family only, and got its suffix when the next family came.
  [/^IMAGE_BVH(?:64)?_INTERSECT_RAY(?:_a16)?_n?sa$/, '$&_gfx10'],
  [/^V_DUAL_\w+_X_\w+$/, '$&_gfx11'],
  [/^((?:BUFFER|FLAT|GLOBAL)_ATOMIC_)F(MIN|MAX)_X2/, '$1$2_F64'],
  [/^V_MOV_B32_indirect$/, '$&_write'],
];

/** Spills once used the encoded forms, which the verifier no longer excuses from reading `$exec`. */
const ENCODED_LANE_ACCESS = /^(V_(?:READ|WRITE)LANE_B32)_(?:si|vi|gfx6_gfx7|gfx10)$/;
const LANE_PSEUDOS_SINCE = 12;

export function counterpartOf(opcode: Opcode, to: Target): Opcode | undefined {
  const pseudo = ENCODED_LANE_ACCESS.exec(opcode.name)?.[1];
  if (pseudo !== undefined && to.release >= LANE_PSEUDOS_SINCE) return to.opcode(pseudo);
  const same = to.canonicalOpcode(opcode.canonical);
  if (same !== undefined) return same;
  const rename = RENAMES.find(([former]) => former.test(opcode.name));
  return rename && to.opcode(opcode.name.replace(...rename));
}

const FAKE16 = [/(?:_e32|_e64|_dpp|_e64_dpp)?$/, '_fake16$&'] as const;
const TRUE16 = { release: 16, generation: 11 };

/** Where later processors got a pseudo of their own for the same instruction. Tried in order, and in combination. */
const VARIANTS: readonly (readonly [RegExp, string])[] = [
  [/^DS_\w+/, '$&_gfx9'],
  [/^(V_ADD|V_SUB)_U16_e64/, '$1_NC_U16_e64'],
  FAKE16,
  [/_e64$/, '_opsel_e64'],
];

/** The counterpart that the file's processors can encode, if they could encode the opcode. */
export function counterpartOn(
  subtargets: readonly Subtarget[],
  opcode: Opcode,
  from: Target,
  to: Target,
): Opcode | undefined {
  const next = counterpartOf(opcode, to);
  const on = (target: Target): Subtarget[] =>
    subtargets.map(({ triple, cpu, features }) => target.subtarget(triple, cpu, features));
  if (next === undefined || subtargets.length === 0) return next;
  // Some of the former opcodes still claim an encoding on these processors, which llc then cannot emit.
  const predatesTrue16 =
    from.release < TRUE16.release && subtargets.every((each) => each.generation >= TRUE16.generation);
  const fake16 = predatesTrue16 ? to.opcode(next.name.replace(...FAKE16)) : undefined;
  if (fake16 !== undefined) return fake16;
  if (on(to).some((each) => each.hasEncoding(next))) return next;
  if (!on(from).every((each) => each.hasEncoding(opcode))) return next;
  const names = VARIANTS.reduce(
    (found, variant) => found.concat(found.map((name) => name.replace(...variant))),
    [next.name],
  );
  const variant = names
    .flatMap((name) => to.opcode(name) ?? [])
    .find((each) => on(to).every((subtarget) => subtarget.hasEncoding(each)));
  return variant ?? (on(from).every((each) => each.supports(opcode) === true) ? undefined : next);
}
