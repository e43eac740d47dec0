import type { MachineFunction } from '../../ir/function';
import { quoted } from '../../syntax/text';
import type { YamlScalar } from '../../syntax/tree';
import { valueAt } from '../../syntax/yaml';
import { irNameOf } from '../parser/undefined-block';
import { checkMetadataNode, lacks } from '../parser/undefined-ir-name';
import type { Rule, RuleContext } from '../rule';
import { replaceText, spellingFixes } from '../suggest';
import { codeOf, headerFields, inQuotes } from './fields';
import { checkFrameIndex } from './frame-index';
import { isWellFormed } from './invalid-value';

const NUMBERED = /^%[a-z-]+\.(-?\d+)(?:\.(.+))?/;
const STRING_OR_NODE = /"[^"]*"|;.*|!\s*(\d+)/g;

export const headerReference: Rule = {
  code: 'header-reference',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: "A function's header refers to a block, stack object, `alloca`, metadata node or virtual register that does not exist.",
    why: 'llc cannot resolve the reference.',
    bad: "name: f\nframeInfo:\n  stackProtector: «'%stack.1'»\nstack:\n  - { id: 0, size: 4 }",
    good: "name: f\nframeInfo:\n  stackProtector: '%stack.0'\nstack:\n  - { id: 0, size: 4 }",
    fixSafety:
      'Safe for a `scavengeFI` that llc wrote and cannot read: it names the same object by its position. Others are unsafe.',
  },
  checkFunction(context) {
    for (const { kind, node } of headerFields(context.fn).strings) {
      if (node.text === '' || !isWellFormed(kind, node)) continue;
      if (kind.kind === 'block') checkBlock(context, node);
      else if (kind.kind === 'stackObject') checkStackObject(context, node);
      else if (kind.kind === 'frameIndex') checkFrameIndex(context, node);
      else if (kind.kind === 'allocaName') checkAlloca(context, node);
      else if (kind.kind === 'register' && kind.takes === 'either') checkPreferred(context, node);
      else if (kind.kind === 'metadata' || kind.kind === 'metadataDefinition') checkMetadata(context, node);
    }
  },
};

function checkBlock(context: RuleContext, node: YamlScalar): void {
  const [, number, suffix] = NUMBERED.exec(codeOf(node)) ?? [];
  const block = context.fn.blocksByNumber.get(Number(number));
  if (block === undefined) {
    if (context.fn.blocks.some(({ label }) => label !== undefined && label.id === undefined)) return;
    context.report(node, `this function has no block \`%bb.${Number(number)}\``);
  } else if (suffix !== undefined && !suffix.startsWith('"') && suffix !== irNameOf(block)) {
    context.report(node, `\`${block.name}\` is not named ${quoted(suffix)}`);
  }
}

function checkStackObject(context: RuleContext, node: YamlScalar): void {
  const [, number, suffix] = NUMBERED.exec(codeOf(node)) ?? [];
  const object = context.fn.info.objects.stack?.get(Number(number));
  if (object === undefined) {
    if (isReadable(context.fn, 'stack')) context.report(node, `\`stack:\` has no object with id ${Number(number)}`);
  } else if (suffix !== undefined && suffix !== object.name) {
    context.report(node, `\`%stack.${Number(number)}\` is not named ${quoted(suffix)}`);
  }
}

function checkAlloca(context: RuleContext, node: YamlScalar): void {
  const { irFunction, file } = context.fn.context;
  // A function that the module lacks has an error of its own.
  if (file.module !== undefined && irFunction === undefined) return;
  if (irFunction?.value(node.text, false)?.opcode === 'alloca') return;
  const allocas = (): string[] =>
    (irFunction?.values() ?? []).flatMap(({ opcode, name }) => (opcode === 'alloca' ? name.text : []));
  context.report(node, `${lacks(irFunction)} \`alloca\` named ${quoted(node.text)}`, {
    fixes: () => [...spellingFixes(inQuotes(node), node.text, allocas()), replaceText(node, "''", 'Remove the name')],
  });
}

function checkPreferred(context: RuleContext, node: YamlScalar): void {
  const code = codeOf(node);
  if (!code.startsWith('%') || context.fn.numberedRegisters[Number(code.slice(1))] !== undefined) return;
  context.report(node, `this function has no register ${quoted(code)}`);
}

function checkMetadata(context: RuleContext, node: YamlScalar): void {
  for (const [, digits] of node.text.matchAll(STRING_OR_NODE)) {
    if (digits !== undefined && !checkMetadataNode(context, node, Number(digits))) return;
  }
}

function isReadable(fn: MachineFunction, key: string): boolean {
  return valueAt(fn.document.header, key)?.kind !== 'unreadable';
}
