import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createOnigScanner, createOnigString, loadWASM } from 'vscode-oniguruma';
import { INITIAL, parseRawGrammar, Registry } from 'vscode-textmate';

const GRAMMAR = 'syntaxes/llvm-mir.tmLanguage.json';
let grammar;

/** Checks that each `«…»` of the text is one token, and that its innermost scope starts with the next expected one. */
function check(marked, ...expected) {
  const found = [];
  let state = INITIAL;
  for (const markedLine of marked.split('\n')) {
    const { tokens, ruleStack } = grammar.tokenizeLine(markedLine.replace(/[«»]/g, ''), state);
    state = ruleStack;
    [...markedLine.matchAll(/«(.*?)»/g)].forEach((mark, count) => {
      const start = mark.index - 2 * count;
      const token = tokens.find((token) => token.startIndex === start && token.endIndex === start + mark[1].length);
      const scope = token?.scopes.at(-1) ?? `no token "${mark[1]}"`;
      found.push(scope.startsWith(expected[found.length]) ? expected[found.length] : scope);
    });
  }
  assert.deepEqual(found, expected);
}

const body = (lines) => `---\nname: f\nbody: |\n  bb.0:\n    ${lines}`;

describe('TextMate grammar', () => {
  before(async () => {
    await loadWASM(readFileSync(require.resolve('vscode-oniguruma/release/onig.wasm')));
    const registry = new Registry({
      onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
      loadGrammar: async () => parseRawGrammar(readFileSync(GRAMMAR, 'utf8'), GRAMMAR),
    });
    grammar = await registry.loadGrammar('source.llvm-mir');
  });

  it('marks YAML keys and values', () => {
    check(
      '«---»\n«name»: «f.1»\ntracksRegLiveness: «true»\nalignment: «4»\nstack:\n- { «stack-id»: «default» }\n«...»',
      ...['entity.other.document', 'entity.name.tag', 'entity.name.function', 'constant.language'],
      ...['constant.numeric', 'entity.name.tag', 'string.unquoted', 'entity.other.document'],
    );
  });

  it('marks the MIR inside YAML values', () => {
    check(
      "registers:\n  - { id: 0, class: «vgpr_32» }\nliveins:\n  - { reg: '«$vgpr0»', virtual-reg: '«%0»' }",
      ...['entity.name.type', 'variable.other.register.physical', 'variable.other.register.virtual'],
    );
  });

  it('marks the IR module, where # starts no comment', () => {
    check(
      '--- |\n  «define» «void» «@f»(ptr «%p») «#0» {\n  «entry»:\n    «store» i32 «1», ptr %p, «!tbaa» !0\n  }\n...\n«name»: f',
      ...['keyword.control', 'support.type', 'entity.name.function', 'variable.other.ir', 'constant.other'],
      ...['entity.name.label', 'keyword.other', 'constant.numeric', 'constant.other.metadata', 'entity.name.tag'],
    );
  });

  it('splits a register into name, index, class and type', () => {
    check(
      body('«undef» «%0»«.sub0»:«vreg_64»(«<2 x s32>») = «nsw» «COPY» «killed» «$vgpr0_vgpr1», «implicit-def» $scc'),
      ...['storage.modifier', 'variable.other.register.virtual', 'support.constant.sub-register', 'entity.name.type'],
      ...['support.type', 'storage.modifier', 'support.function.opcode', 'storage.modifier'],
      ...['variable.other.register.physical', 'storage.modifier'],
    );
  });

  it('keeps dotted names whole', () => {
    check(
      body(
        '«successors»: «%bb.1.for.body»(«0x40000000»)\n    X «%stack.0.x.addr», «%subreg.sub1», «-4»\n  «bb.1.a.b»:',
      ),
      ...['keyword.other', 'entity.name.label', 'constant.numeric', 'variable.other.object'],
      ...['support.constant.sub-register', 'constant.numeric', 'entity.name.label'],
    );
  });

  it('marks memory operands, up to a comment', () => {
    check(
      body('X :: («volatile» «load» («s32») from «%ir."a;b"», «addrspace» 3) «;» load'),
      ...['storage.modifier', 'keyword.other.memory', 'support.type', 'variable.other.ir', 'keyword.other.memory'],
      'punctuation.definition.comment',
    );
  });

  it('marks RUN lines and directives', () => {
    check(
      '# «RUN:» «llc» «-mcpu»=gfx900 «%s» | «FileCheck» %s\n# «mir-lsp:» llvm=11',
      ...['keyword.control', 'support.function', 'variable.parameter', 'constant.other', 'support.function'],
      'keyword.control',
    );
  });

  it('marks CHECK lines of any prefix, but not prose', () => {
    check(
      `# «GCN-LABEL:» name\n#« NOTE: prose»\n${body('; «GFX9-NEXT:» [[«A»:«%[0-9]+»]]« = COPY »[[«B»]]«{{$}}»')}`,
      ...['keyword.other.filecheck', 'comment', 'keyword.other.filecheck', 'variable.other.definition'],
      ...['string.regexp', 'comment', 'variable.other.filecheck', 'string.regexp'],
    );
  });

  it("marks a label's function", () => {
    check('# «gfx9-LABEL:» name: «f.1»', 'keyword.other.filecheck', 'entity.name.function');
  });

  it('ends an unclosed string with its line, and an unclosed comment with its body', () => {
    check(
      `${body('X &"open\n    «S_NOP» 0 /* open')}\n...\n---\n«name»: g`,
      ...['support.function.opcode', 'entity.name.tag'],
    );
  });

  it('marks instructions with no YAML around them', () => {
    check(
      '«bb.0»:\n  «liveins»: $vgpr0\n%0:vgpr_32 = «COPY» $vgpr0',
      ...['entity.name.label', 'keyword.other', 'support.function.opcode'],
    );
  });
});
