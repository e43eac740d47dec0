import { dedent } from './fixture';

/** A whole test: a RUN line for each of FileCheck's flag lists, and a function `f` with the comments in its body. */
export function litTest(comments: string, ...fileCheckFlags: string[]) {
  const runs = (fileCheckFlags.length > 0 ? fileCheckFlags : ['']).map(
    (flags) => `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s | FileCheck %s ${flags}\n`,
  );
  return runs.join('') + functionWith('f', comments);
}

export function functionWith(name: string, comments: string) {
  return `---\nname: ${name}\nbody: |\n  bb.0:\n${dedent(comments).replace(/^/gm, '    ; ')}\n    S_ENDPGM 0\n...\n`;
}
