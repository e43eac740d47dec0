import assert from 'node:assert/strict';
import { Snapshot } from '../../../../server/ide/snapshot';
import { checkFix, checkRule, diagnosticsOf } from '../../../support/checks';
import { functionWith, litTest } from '../../../support/lit-test';

const check = (text: string, message?: RegExp) => void checkRule('invalid-check', text, { message });

describe('invalid-check', () => {
  // FileCheck 22 refuses each marked line, and takes each of the others.
  for (const line of [
    '«CHECK_NEXT:» a',
    '«CHECK-DAG-NOT:» a',
    '«CHECK-COUNT-0:» a',
    '«CHECK-NEXT:»',
    'CHECK-EMPTY: «a»',
    'CHECK-EMPTY:',
    'CHECK-LABEL: «[[A:a]]»',
    'CHECK-LABEL: {{^}}bb.0',
    'CHECK: «{{a»',
    'CHECK: «[[A:[0-9]]»',
    'CHECK: «[[1]]»',
    'CHECK: «[[#N:[0-9]+]]» [[#]] [[#%.2x, M: == (@LINE + -1)]]',
    'CHECK: «[[A :a]]»',
    'CHECK: «{{}}» «{{a|}}» «{{*a}}» «{{a+?}}» «{{(?:a)}}» «{{(a}}» «{{a)}}» «{{a\\}}» «{{\\1}}»',
    'CHECK: «{{[a}}» «{{[z-a]}}» «{{[[:word:]]}}» «{{a{2,1} }}» «{{a{300} }}» «{{a{1}}»}',
    'CHECK: {{()}} {{[]a-]}} {{[[:space:]]+}} {{a{x} }} {{(a|b){1,} }} {{  $}} [[A:]] [[[A]]] [[@LINE-1]]',
    'CHECK{LITERAL}: [[A]] {{',
    'CHECK: [[A:%[0-9]+]] = COPY [[A]], [[«B»]]',
    'CHECK-NEXT: [[A:%[0-9]+]] {\nCHECK-NEXT: [[«B»]], [[A]]\nCHECK-NEXT: [[B:%[0-9]+]]\nCHECK-NEXT: [[B]] «{{»',
    'CHECK-NEXT: a\n«CHECK-NEXT:» \nCHECK-NEXT: b',
    'CHECK: [[«A»]] [[A:%[0-9]+]]',
    'CHECK: [[#N:]]\nCHECK: [[#add(N,«M»)]]',
    'CHECK-NOT: [[A]] [[«B»]]\nCHECK: [[A:a]]\nCHECK: [[B:b]]',
    'CHECK-NOT: [[A]]\nCHECK-DAG: a\nCHECK-DAG: [[A:a]]',
    'CHECK-NOT: [[A]]\nCHECK-NEXT: [[A:%[0-9]+]]',
    'CHECK: «[[#N:==]]»',
    'CHECK-NOT: [[A:a]] [[A]]\nCHECK: [[«A»]]',
  ]) {
    it(line, () => check(litTest(`CHECK: bb.0\n${line}`)));
  }

  it('wants a match before -NEXT, under each command', () => {
    check(litTest('CHECK-DAG: a\n«CHECK-NEXT:» b'), /first check/);
    check(litTest('A: a\n«B-NEXT:» b', '-check-prefixes=A,B', '-check-prefix=B'));
  });

  it("checks a command's prefixes", () => {
    check(litTest('A: a', '-check-prefixes=A,«B»,«A»,«RUN»,«a.b»'));
    check(litTest('A: a', '-check-prefixes=A,B --allow-unused-prefixes'));
    check(litTest('A: a', '-dump-input-on-failure -check-prefix=A'));
    check(litTest('none', '-implicit-check-not=S_NOP'));
    check(litTest('none').replace('FileCheck', '«FileCheck»'), /no line has the prefix `CHECK`/);
    checkRule('invalid-check', litTest('A: a', '-check-prefixes=A,B'), { llvm: '11' });
  });

  it('follows variables through the prefixes of each command, and from function to function', () => {
    const lines = 'A: [[V:a]]\nALL: [[«V»]] [[D]]';
    check(litTest(lines, '-check-prefixes=ALL,A -DD=1', '-check-prefix=ALL -DD=2'), /`V` .* for `ALL`/);
    const later = functionWith('g', 'CHECK-LABEL: name: g\nCHECK: [[«V»]] [[$G]]');
    check(litTest('CHECK: [[V:a]] [[$G:b]]') + later.replace(/[«»]/g, ''));
    check(litTest('CHECK: [[V:a]] [[$G:b]]', '--enable-var-scope') + later, /since the last label/);
  });

  it('reads only the part that FileCheck is given', () => {
    const run = (part: string) => `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %t/${part} | FileCheck %t/${part}\n`;
    const parts = `#--- a.mir\n${functionWith('f', 'CHECK: [[V:a]]')}#--- b.mir\n${functionWith('f', 'CHECK: [[«V»]]')}`;
    check(`# RUN: split-file %s %t\n${run('a.mir')}${run('b.mir')}${parts}`);
  });

  it('reports the label of no function, but not of one that it begins', () => {
    const second = functionWith('second', 'CHECK-LABEL: name: sec');
    check(litTest('CHECK-LABEL: name: «secnod»') + second, /no function/);
    const [before, after] = ['«secnod»', 'second'].map((name) => litTest(`CHECK-LABEL: name: ${name}`) + second);
    checkFix(/second/, { before, after });
  });

  it('mends a misspelt variable and a `_`', () => {
    const fix = (before: string, after: string) =>
      checkFix(/Change/, {
        before: litTest(`CHECK: [[COPY:a]]\n${before}`),
        after: litTest(`CHECK: [[COPY:a]]\n${after}`),
      });
    fix('CHECK: [[«COYP»]]', 'CHECK: [[COPY]]');
    fix('‸CHECK_NEXT: a', 'CHECK-NEXT: a');
  });

  it('sees an edit of another function or of a RUN line', () => {
    const text = litTest('A: [[V:a]]\nB: b', '-check-prefixes=A,B') + functionWith('g', 'B: [[V]]');
    const first = new Snapshot(text);
    assert.deepEqual(diagnosticsOf(first), []);
    for (const edited of [text.replace('V:a', 'W:a'), text.replace('A,B', 'B')]) {
      assert.match(diagnosticsOf(new Snapshot(edited, {}, first)).at(-1)!.message, /`V` is not defined/);
    }
  });
});

describe('unknown-pass', () => {
  const running = (flags: string) => litTest('CHECK: a').replace('-run-pass=none', flags);

  it('names the pass that was meant', () => {
    const before = running('-run-pass=greedy,«post-ra-hazard-rec»');
    checkRule('unknown-pass', before, { message: /did you mean `post-RA-hazard-rec`/ });
    checkFix(/Change/, { before, after: running('-run-pass=greedy,post-RA-hazard-rec') });
    checkRule('unknown-pass', running('-start-before «gredy»,1 -stop-after="«virtregrewrite»"'));
  });

  it('takes the names of the new pass manager in -passes', () => {
    const pipeline = (name: string) =>
      running(`-passes='require<live-vars>,function(machine-function(${name}<a>,verify))'`);
    checkFix(/Change/, { before: pipeline('«prologepilog»'), after: pipeline('prolog-epilog') });
    checkRule('unknown-pass', running('-passes=«si-fold-operand»,post-ra-pseudos,legalizer,my-pass'));
  });

  it("leaves a fork's passes, the new pass manager's and a test of the error alone", () => {
    checkRule('unknown-pass', running('-run-pass=si-fold-operands-late,si-fold-operands2,my-pass'));
    checkRule('unknown-pass', running('-enable-new-pm -stop-after=post-ra-pseudos'));
    checkRule('unknown-pass', running('-run-pass=gredy').replace('llc', 'not llc'));
  });
});
