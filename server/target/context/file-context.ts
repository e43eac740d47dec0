import { memoize } from '../../syntax/memoize';
import { NEWEST_RELEASE, type Subtarget, type Target } from '../model';
import type { FileContext, FunctionContext } from './model';
import { pointerSizes } from './triples';

type Subtargets = readonly [Subtarget, ...Subtarget[]];
type Setting = Pick<FunctionContext, 'subtargets' | 'guessed'>;

export interface ContextFields extends Omit<FileContext, 'forFunction'> {
  /** Whether the processor of `subtargets` is only assumed for a function that names none of its own. */
  readonly assumed: boolean;
  /** What `-mattr` gives, which is all that a function inherits from an assumed subtarget. */
  readonly features: string;
}

/** Earlier, `-mattr` replaced a function's features rather than adding to them. */
const FEATURES_ADD_UP_SINCE = 11;

/** Every processor but the newest has it, while wave32 is the default wherever it exists. */
const WAVE64 = '+wavefrontsize64';

const fieldsOf = new WeakMap<FileContext, ContextFields>();

/** The first of `previous` that has these very fields, else a new context. */
export function fileContext(fields: ContextFields, previous: readonly FileContext[]): FileContext {
  const same = previous.find((context) => sameFields(fields, fieldsOf.get(context)));
  if (same !== undefined) return same;

  const { target, module, subtargets } = fields;
  const pointerBits = pointerSizes(subtargets[0].triple, target.release, module?.dataLayout);
  const functions = new Map<string | undefined, FunctionContext>();
  const settings = new Map<string, Setting>();
  const context: FileContext = {
    ...fields,
    forFunction(name) {
      const irFunction = name === undefined ? undefined : module?.functions.get(name);
      // Functions that the module lacks all have the same context.
      const key = irFunction?.name.text;
      let found = functions.get(key);
      if (found === undefined) {
        const cpu = irFunction?.attributes.get('target-cpu') ?? '';
        const features = irFunction?.attributes.get('target-features') ?? '';
        // Functions with the same attributes share one list of subtargets, and what is cached for it.
        const setting = settings.get(`${cpu} ${features}`) ?? withAttributes(fields, cpu, features);
        settings.set(`${cpu} ${features}`, setting);
        found = { file: context, irFunction, pointerBits, ...setting };
        functions.set(key, found);
      }
      return found;
    },
  };
  fieldsOf.set(context, fields);
  return context;
}

const inTargets = memoize((context: FileContext) =>
  memoize((target: Target): FileContext | undefined => {
    const fields = fieldsOf.get(context) as ContextFields;
    const cpuOf = ({ cpu, relative }: Subtarget): string => relative ?? cpu;
    if (!fields.subtargets.every((each) => knowsProcessor(target, cpuOf(each)))) return undefined;
    const subtargets = distinct(
      fields.subtargets.map((each) => target.subtarget(each.triple, cpuOf(each), each.features)),
    );
    // A new processor may do what its relative cannot, so no error may rest on that.
    const assumed = fields.assumed || fields.subtargets.some(({ relative }) => relative !== undefined);
    const release = { target, trunk: false, beyondTables: false, reshaped: [] };
    return fileContext({ ...fields, ...release, subtargets, choices: subtargets, assumed }, []);
  }),
);

/** The file as another release would take it, to the letter. Undefined if that lacks one of its processors. */
export function inTarget(context: FileContext, target: Target): FileContext | undefined {
  return inTargets(context)(target);
}

/** Tables hold no syntax, so this is so even with the user's own. */
export function mayHaveNewSyntax({ target }: FileContext): boolean {
  return target.release > NEWEST_RELEASE;
}

/** Whether the target has the processor. The empty name is its default one. */
export function knowsProcessor(target: Target, cpu: string): boolean {
  // AArch64 also takes aliases, such as `cyclone`, that its tables do not list.
  if (target.architecture === 'other' || target.architecture === 'aarch64') return true;
  return cpu === '' || target.processorNames().includes(cpu) || target.relativeOf(cpu) !== undefined;
}

export function distinct(subtargets: readonly Subtarget[]): Subtargets {
  return [...new Set(subtargets)] as unknown as Subtargets;
}

/** A function's `target-cpu` wins over `-mcpu`, while `-mattr` is applied after its `target-features`. */
function withAttributes(
  { target, subtargets, assumed, features, picked }: ContextFields,
  cpu: string,
  ownFeatures: string,
): Setting {
  const known = knowsProcessor(target, cpu);
  const applied = subtargets.map((subtarget) => {
    const isOverruled = picked && cpu !== '' && cpu !== subtarget.cpu;
    // clang lists its processor's instruction sets, which must go with it. The code stays written for its wave size.
    const own = isOverruled ? (ownFeatures.split(',').find((flag) => flag === WAVE64) ?? '') : ownFeatures;
    const given = assumed ? features : subtarget.features;
    const adds = own !== '' && given !== '' && target.release >= FEATURES_ADD_UP_SINCE;
    const combined = adds ? `${own},${given}` : given || own;
    return target.subtarget(subtarget.triple, (known && !isOverruled && cpu) || subtarget.cpu, combined);
  });
  return { subtargets: distinct(applied), guessed: cpu === '' || picked ? assumed : !known };
}

function sameFields(a: ContextFields, b: ContextFields | undefined): boolean {
  return Object.entries(a).every(([key, value]) => {
    const other = b?.[key as keyof ContextFields];
    if (!Array.isArray(value) || !Array.isArray(other)) return value === other;
    return value.length === other.length && value.every((item, index) => item === other[index]);
  });
}
