import { bundledReleases, bundledTarget } from '../../../../server/target/load';

export const amdgpu = (release) => bundledTarget('amdgpu', release)!;

/** A test for each bundled AMDGPU release in the range. */
export function inReleases(title, check, { from = 8, to = Infinity } = {}) {
  for (const release of bundledReleases('amdgpu').filter((one) => one >= from && one <= to))
    it(`${title} in LLVM ${release}`, () => check(amdgpu(release), release));
}

export const names = (list) => list.map(({ name }) => name).join(' ');
