/** A whole test for a rule's documentation. */
export function exampleTest(check: string, pass = 'none'): string {
  const run = `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=${pass} -o - %s | FileCheck %s`;
  return `${run}\n---\nname: f\nbody: |\n  bb.0:\n    ; CHECK: bb.0:\n    ; ${check}\n    S_ENDPGM 0\n...`;
}
