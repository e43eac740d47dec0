import { VARIABLE_NAME } from '../../syntax/filecheck/pattern';
import { isGlobal, variableMentions, type VariableMention } from '../../syntax/filecheck/variables';
import { parseFile } from '../../syntax/parse';
import { applyEdits, type TextEdit } from '../../syntax/span';
import type { SourceFile } from '../../syntax/tree';
import { sameVariable } from './navigation';

/** Refuses a name under which any use would take another definition than it does now. */
export function renameVariable(
  file: SourceFile,
  variable: VariableMention,
  typed: string,
): { readonly edits: TextEdit[] } | { readonly refusal: string } {
  const name = typed.trim().replace(/^\[\[(.*)\]\]$/, '$1');
  if (!VARIABLE_NAME.test(name)) {
    return { refusal: "A variable's name has only letters, digits and _, and starts with no digit." };
  }
  const edits = sameVariable(file, variable).map(({ start, end }) => ({ start, end, text: name }));
  if (bindingsOf(parseFile(applyEdits(file.text, edits), file)) === bindingsOf(file)) return { edits };
  return {
    refusal:
      isGlobal(variable.text) && !isGlobal(name)
        ? 'Without its $, the variable would not outlive a label.'
        : `These lines already have a variable ${name}.`,
  };
}

function bindingsOf(file: SourceFile): string {
  const mentions = variableMentions(file);
  const positions = new Map(mentions.map((mention, position) => [mention, position]));
  return mentions.map(({ sources }) => [...sources].map((source) => positions.get(source)).join()).join(' ');
}
