// What the product says about a file as a whole: what it had to assume, and what it cannot check.
import type { Severity } from '../../shared/settings';
import type { ContextNote } from '../target/context/model';
import type { Rule, RuleDocs } from '../verify/rule';

const FUNCTION = '---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...';
const GFX900 = '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s';

export const foreignMir = noteRule('foreign-mir', 'info', {
  what: "The file is the Rust compiler's MIR, which shares only its extension with LLVM's.",
  why: 'Nothing in it is checked.',
  bad: 'fn one() -> u32 {\n    let mut _0: u32;\n\n    bb0: {\n        return;\n    }\n}',
  good: `${GFX900}\n${FUNCTION}`,
});

export const NOTE_RULES: readonly Rule[] = [
  noteRule('assumed-subtarget', 'info', {
    what: 'The file names no processor, so the passes assume one that has its opcodes.',
    why: 'No error rests on the guess, so some go unreported. A RUN line, a setting or `--mcpu` settles it.',
    bad: FUNCTION,
    good: `${GFX900}\n${FUNCTION}`,
  }),
  noteRule('unknown-processor', 'warning', {
    what: "The file's release has no processor of this name.",
    why: 'llc warns and goes on with its default processor, which is seldom what was meant.',
    bad: `# RUN: llc -mtriple=amdgcn -mcpu=gfx9000 %s\n${FUNCTION}`,
    good: `${GFX900}\n${FUNCTION}`,
  }),
  noteRule('no-tables', 'info', {
    what: 'There are no tables for this target in this release.',
    why: 'Syntax, references and the target-independent opcodes are still checked; its own opcodes and registers are not.',
    bad: '# RUN: llc -mtriple=armv7 %s\n---\nname: f\n...',
    good: '# RUN: llc -mtriple=aarch64 %s\n---\nname: f\n...',
  }),
  noteRule('bad-directive', 'warning', {
    what: 'A `mir-lsp:` comment cannot be understood.',
    why: 'It has no effect.',
    bad: `${GFX900}\n# mir-lsp: llvm=latest\n${FUNCTION}`,
    good: `${GFX900}\n# mir-lsp: llvm=22\n${FUNCTION}`,
  }),
  foreignMir,
];

function noteRule(code: ContextNote['code'], severity: Severity, docs: RuleDocs): Rule {
  return {
    code,
    severity,
    stage: 'lint',
    docs: { ...docs, verbatim: true },
    checkFile(context) {
      for (const note of context.part.notes) if (note.code === code) context.report(note, note.message);
    },
  };
}
