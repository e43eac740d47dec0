import { isOptnone, type SteppedPass } from '../pass';
import { examine, survey } from './attempts';
import { Folder } from './folder';
import { sweep } from './sweep';

/** Pushes the value of each move and copy into its uses, erases unused moves, and runs a few peepholes. */
export const foldOperands: SteppedPass = {
  name: 'si-fold-operands',
  run(copy) {
    if (!isOptnone(copy.fn)) sweep(new Folder(copy, 'sweep'));
  },
  *survey(copy) {
    return isOptnone(copy.fn) ? [] : yield* survey(copy);
  },
  examine: (copy, instruction) => (isOptnone(copy.fn) ? [] : examine(copy, instruction)),
};
