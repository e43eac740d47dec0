import { referencesOf, type PlacedReference } from '../../ir/statements';
import type { IrName } from '../../syntax/body/nodes';
import { referencesIn } from '../../syntax/body/references';
import { memoize } from '../../syntax/memoize';
import type { IrFunction } from '../../syntax/module/outline';
import { shifted, type Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { FunctionDocument } from '../../syntax/tree';
import type { FileRuleContext, Rule, RuleContext } from '../rule';
import { spellingFixes } from '../suggest';

/** Without a module, llc makes each function a stub with one block of this name. */
const STUB_BLOCK = 'entry';
const MODULE = '--- |\n  define void @f(ptr addrspace(3) %tile) { ret void }\n...\n---\nname: f\nbody: |\n  bb.0:\n';
const READ = '    $vgpr0 = DS_READ_B32_gfx9 undef $vgpr1, 0, 0, implicit $exec :: (load (s32) from';

export const undefinedIrName: Rule = {
  code: 'undefined-ir-name',
  severity: 'error',
  stage: 'parser',
  needs: 'module',
  docs: {
    what: 'The IR module has no such value, block, global or metadata node, or the value is not a pointer.',
    why: 'llc cannot resolve the reference. It numbers unnamed values itself, whatever numbers the IR writes.',
    bad: `${MODULE}${READ} «%ir.tiles», addrspace 3)\n...`,
    good: `${MODULE}${READ} %ir.tile, addrspace 3)\n...`,
  },
  checkFunction(context) {
    for (const reference of referencesOf(context.fn)) {
      if (reference.kind === 'metadata') checkMetadataNode(context, reference, reference.token.value);
      else checkName(context, reference);
    }
  },
  checkFile(context) {
    if (context.part.context.module === undefined) checkStubs(context);
  },
};

/** Reports at `span` unless the module or the function has the node, and says whether one has. */
export function checkMetadataNode(context: RuleContext, span: Span, number: number): boolean {
  const { fn } = context;
  if (fn.info.metadata.has(number) || fn.context.file.module?.metadata.has(number)) return true;
  context.report(span, `there is no metadata node \`!${number}\``);
  return false;
}

function checkName(context: RuleContext, reference: PlacedReference): void {
  const { file, irFunction } = context.fn.context;
  const { module } = file;
  // A function that the module lacks has an error of its own.
  const owner =
    reference.kind === 'irBlock' && reference.owner ? module?.functions.get(reference.owner.text) : irFunction;
  if (reference.kind === 'global' || reference.kind === 'function') {
    const names = reference.kind === 'global' ? module?.globals : module?.functions;
    const { text } = reference.token;
    if (names === undefined || names.has(text)) return;
    context.report(reference, `the IR module has no ${reference.kind} ${quoted(`@${text}`)}`, {
      fixes: () => spellingFixes(reference, text, names.keys(), '@'),
    });
  } else if (module !== undefined && owner === undefined) {
    return;
  } else if (reference.kind === 'irBlock') {
    const { text, numbered } = reference.token;
    if (owner === undefined ? text === STUB_BLOCK : owner.block(text, numbered) !== undefined) return;
    context.report(reference, `${lacks(owner)} block ${quoted(text)}`);
  } else if (reference.kind === 'irValue') {
    checkValue(context, reference, reference.token, owner);
  }
}

function checkValue(context: RuleContext, place: PlacedReference, name: IrName, owner: IrFunction | undefined): void {
  const value = owner?.value(name.text, name.numbered);
  const written = quoted(`%ir.${name.text}`);
  if (value?.isPointer === false) context.report(place, `${written} is not a pointer`);
  if (value !== undefined) return;
  const pointers = (): string[] =>
    (owner?.values() ?? []).filter(({ isPointer }) => isPointer !== false).map((each) => each.name.text);
  context.report(place, `${lacks(owner)} value ${written}`, {
    fixes: () => spellingFixes(place, name.text, pointers(), '%ir.'),
  });
}

/** The start of a message on a name that the IR function does not have. */
export function lacks(owner: IrFunction | undefined): string {
  return owner === undefined ? 'the file has no IR module, and so no' : 'the IR function has no';
}

const globalsOf = memoize(globalsIn);

/** Without a module, the only globals are the stubs of the file's functions. */
function checkStubs(context: FileRuleContext): void {
  const { file, part } = context;
  const documents = file.documents.slice(part.first, part.last);
  const stubs = new Set(documents.map((document) => (document.kind === 'function' ? document.name?.text : undefined)));
  for (const [index, document] of documents.entries()) {
    if (document.kind !== 'function' || document.form !== 'mir') continue;
    for (const name of globalsOf(document).filter(({ text }) => !stubs.has(text))) {
      const span = shifted(name, file.starts[part.first + index] as number);
      context.report(span, `${lacks(undefined)} global ${quoted(`@${name.text}`)}`);
    }
  }
}

function globalsIn({ text, body }: FunctionDocument): IrName[] {
  const globals: IrName[] = [];
  if (!text.includes('@')) return globals;
  for (const [index, statement] of body.statements.entries()) {
    for (const { kind, token } of referencesIn(statement)) {
      if (kind === 'global' || kind === 'function')
        globals.push({ ...token, ...shifted(token, body.starts[index] as number) });
    }
  }
  return globals;
}
