// Kernels and shaders in IR that differ in all that decides occupancy. Inline assembly claims their registers.
import type { Subtarget } from '../../server/target/model';
import { Random } from './random';

const GROUP_SIZES = [1, 32, 64, 96, 128, 192, 256, 320, 448, 512, 640, 768, 896, 1024];

/** The function is named after its seed. `amdhsa` takes no shaders. */
export function generateKernel(subtarget: Subtarget, seed: number): string {
  const random = new Random(seed);
  const name = `seed_${seed}`;
  const isShader = !subtarget.triple.includes('amdhsa') && random.chance(30);
  const convention = isShader ? random.pick(['amdgpu_ps', 'amdgpu_cs', 'amdgpu_gs']) : 'amdgpu_kernel';
  const unused = (type: string): string[] => Array.from({ length: random.pick([0, 0, 1, 2]) }, () => type);
  const parameters = isShader ? [...unused('<16 x i32> inreg'), ...unused('<16 x float>')] : ['ptr %flat'];

  const body = [`call void asm sideeffect "", "${clobbers(subtarget, random).join(',')}"()`];
  const globals = [];
  if (random.chance(50)) {
    const most =
      subtarget.has('gfx1250-insts') || subtarget.has('gfx950-insts')
        ? 160
        : subtarget.cpu.startsWith('gfx6')
          ? 32
          : 64;
    const bytes = Math.ceil((most * 1024) / random.between(1, 48)) - random.below(2);
    globals.push(`@lds_${seed} = internal addrspace(3) global [${bytes} x i8] poison`);
    body.push(`store volatile i8 0, ptr addrspace(3) @lds_${seed}`);
  }
  if (!isShader && subtarget.generation > 6 && random.chance(30)) body.push('store volatile i32 0, ptr %flat');
  if (random.chance(20)) body.push('%slot = alloca i32, addrspace(5)', 'store volatile i32 0, ptr addrspace(5) %slot');
  const head = `define ${convention} void @${name}(${parameters.join(', ')}) ${attributes(subtarget, random).join(' ')} {`;
  return [...globals, head, ...body.map((line) => `  ${line}`), '  ret void', '}', ''].join('\n');
}

function clobbers(subtarget: Subtarget, random: Random): string[] {
  const upTo = (most: number): number => random.below(random.pick([16, 64, most]));
  const names = [
    `v${upTo(subtarget.has('gfx1250-insts') ? 512 : 256)}`,
    `s${upTo(subtarget.has('sgpr-init-bug') ? 88 : 100)}`,
  ];
  if (subtarget.has('mai-insts') && random.chance(50)) names.push(`a${upTo(256)}`);
  if (random.chance(50)) names.push('vcc');
  return names.map((name) => `~{${name}}`);
}

function attributes(subtarget: Subtarget, random: Random): string[] {
  const written = [];
  if (random.chance(70)) {
    const max = random.pick(GROUP_SIZES);
    written.push(`"amdgpu-flat-work-group-size"="${random.pick([1, max, max, random.pick(GROUP_SIZES)])},${max}"`);
  }
  if (random.chance(30)) {
    const min = random.between(1, 5);
    written.push(`"amdgpu-waves-per-eu"="${min}${random.chance(80) ? `,${min + random.between(-1, 12)}` : ''}"`);
  }
  if (random.chance(40)) written.push('"amdgpu-no-flat-scratch-init"');
  if (subtarget.generation === 12 && subtarget.waveSize === 32 && random.chance(15))
    written.push(`"amdgpu-dynamic-vgpr-block-size"="${random.pick([16, 32])}"`);
  return written;
}
