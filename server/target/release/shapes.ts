// An opcode's operands in every release, those after the tables included.
import { targetOf } from '../load';
import { DESCRIBED_RELEASE, type Architecture } from '../model';
import { opcodeShapes, shapeOf, type OpcodeShape } from '../release-index';
import { opcodeChange } from './llvm23';
import { since, withTrunk, type Releases } from './releases';

/** Empty if no release has the opcode. */
export function shapesOf(architecture: Architecture, name: string): readonly OpcodeShape[] {
  const shapes = opcodeShapes(architecture, name);
  if (opcodeChange(name) === undefined)
    return shapes.map((shape) => ({ ...shape, releases: withTrunk(shape.releases) }));
  const described = targetOf(architecture, DESCRIBED_RELEASE)?.opcode(name);
  return described === undefined ? shapes : [...shapes, shapeOf(described, since(DESCRIBED_RELEASE))];
}

export function releasesWithOpcode(architecture: Architecture, name: string): Releases {
  return shapesOf(architecture, name).reduce((all, shape) => all | shape.releases, 0);
}
