// Typing in a real VS Code, with the settings that the extension gives the language.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useWindow } from './support/window';

describe('writing in VS Code', () => {
  const code = useWindow((folder) => {
    cpSync('test/e2e/workspace', folder, { recursive: true });
    writeFileSync(join(folder, 'empty.mir'), '');
  });
  const type = (text) => code.page.keyboard.type(text);
  const press = (key) => code.page.keyboard.press(key);
  const suggestion = (label) =>
    code.page.locator('.suggest-widget.visible .monaco-list-row.focused .label-name', { hasText: label });
  const parameter = (name) => code.page.locator('.parameter-hints-widget.visible .parameter.active', { hasText: name });

  async function openAt(name, marked) {
    await code.openMir(name);
    await code.moveTo(marked);
  }

  afterEach(() => code.reset());

  it('starts a test in an empty file', async () => {
    await code.openMir('empty.mir');
    await press('Control+Space');
    await suggestion('test').waitFor();
    await press('Enter');
    await code.line(/^\s{4}S_ENDPGM\s/).waitFor();
    await type('gfx942');
    await code.statusItem('LLVM 22 · gfx942').waitFor();
  });

  it('completes an opcode with its operands, and names the first', async () => {
    await openAt('kernel.mir', 'COPY $vgpr2_vgpr3‸');
    await type('\n%9:vgpr_32 = V_BFREV_B32_e3');
    await suggestion('V_BFREV_B32_e32').waitFor();
    await code.screenshot('completion');
    await press('Enter');
    await code.line(/V_BFREV_B32_e32\s.*implicit\s\$exec/).waitFor();
    await parameter('src0').waitFor();
  });

  it('replaces the rest of an opcode', async () => {
    await openAt('kernel.mir', 'S_CMP_‸EQ_U32');
    await type('LG_U3');
    // Inside a word, VS Code suggests only on request.
    await press('Control+Space');
    await suggestion('S_CMP_LG_U32').waitFor();
    await press('Enter');
    await code.line(/S_CMP_LG_U32\s/).waitFor();
  });

  it('offers a header key while it is typed', async () => {
    await openAt('kernel.mir', 'tracksRegLiveness: true‸');
    await type('\nmachineFunc');
    await suggestion('machineFunctionInfo').waitFor();
  });

  it('shows the signature before the first comma', async () => {
    await openAt('kernel.mir', 'S_NOP 0, implicit %7‸');
    await type('\nGLOBAL_STORE_DWORD ');
    await parameter('vaddr').waitFor();
  });

  it('offers a live-in first, and makes a new line after a whole word', async () => {
    await openAt('clang.mir', 'S_ENDPGM 0‸');
    await type(', implicit $');
    await suggestion(/^\$vgpr0$/).waitFor();
    await type('exec');
    await suggestion(/^\$exec$/).waitFor();
    await press('Enter');
    await code.waitForCursorOn(code.text.split('S_ENDPGM')[0].split('\n').length + 1);
  });
});
