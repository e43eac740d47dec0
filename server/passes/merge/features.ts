import type { MachineFunction } from '../../ir/function';
import { memoize } from '../../syntax/memoize';
import type { IrModule } from '../../syntax/module/outline';
import { isTurnedOff } from '../../target/amdgpu/features';
import { blocker, type Blocker } from '../blocker';

/** The module flag's other values are 0 for either mode and 1 for relaxed. */
const STRICT_TYPED_BOUNDS = /^[^;]*!"amdgpu\.tbuffer\.oob\.mode"\s*,\s*i32\s+2\s*\}/;

const asksForStrictTypedBounds = memoize((module: IrModule) =>
  [...module.metadata.keys()].some((id) => STRICT_TYPED_BOUNDS.test(module.metadataText(id) ?? '')),
);

export function findPassBlocker({ subtarget }: MachineFunction): Blocker | undefined {
  if (!isTurnedOff('load-store-opt', subtarget)) return undefined;
  return blocker('pass-disabled', undefined, () => 'the feature `load-store-opt` is turned off');
}

/** Whether a typed buffer access that is out of bounds must leave its neighbours unaffected. */
export function hasStrictTypedBounds(fn: MachineFunction): boolean {
  const { module } = fn.context.file;
  return module !== undefined && asksForStrictTypedBounds(module);
}
