import { window, type QuickPickItem } from 'vscode';
import type { History, InstructionPlace } from '../../shared/logs';
import { withoutIcons } from '../../shared/plain-text';

interface Choice extends QuickPickItem {
  readonly place: InstructionPlace;
}

/** Lists an instruction's history, and gives the step that the user picks. */
export async function pickStep({ steps, opcode }: History): Promise<InstructionPlace | undefined> {
  const choices = steps.flatMap((step): Choice[] => [
    { label: withoutIcons(step.label), description: step.description, detail: withoutIcons(step.text), place: step },
    ...step.others
      .filter(({ line }) => line !== step.line)
      .map((place) => ({
        label: `$(arrow-small-right) line ${place.line + 1}`,
        description: place.dump === step.dump ? 'after it' : 'before it',
        detail: withoutIcons(place.text),
        place,
      })),
  ]);
  const options = {
    title: `History of ${opcode}`,
    placeHolder: 'Pass to go to',
    matchOnDescription: true,
    matchOnDetail: true,
  };
  return (await window.showQuickPick(choices, options))?.place;
}
