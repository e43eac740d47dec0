// The words of the pipeline's tree.
import { counted } from '../../shared/counted';
import type { DumpEntry, DumpFigures, FirstFault, PipelineEntry } from '../../shared/logs';

export const LEGEND = '+new −gone ~changed · peak V/SGPRs';

export function functionDescription({ dumps }: PipelineEntry, broken: DumpEntry | undefined): string {
  const changes = `${dumps.filter(({ changed }) => changed).length} of ${counted(dumps.length, 'dump')} changed`;
  return broken === undefined ? changes : `broken at ${broken.label} · ${changes}`;
}

/** Such as "+2 −3 ~1 · v12 s8". A side bar is narrow, so the words are in `LEGEND` and the tooltip. */
export function dumpDescription(entry: DumpEntry, figures: DumpFigures | undefined): string {
  if (entry.isCut) return 'cut short';
  if (!entry.changed) return 'unchanged';
  if (figures === undefined) return '';
  const { peaks, counts: { added = 0, removed = 0, changed = 0 } = {} } = figures;
  const counts = [added > 0 && `+${added}`, removed > 0 && `−${removed}`, changed > 0 && `~${changed}`];
  const registers = peaks && `v${peaks.vgpr} s${peaks.sgpr}${peaks.agpr > 0 ? ` a${peaks.agpr}` : ''}`;
  return [counts.filter(Boolean).join(' '), registers].filter(Boolean).join(' · ');
}

export function dumpTooltip(entry: DumpEntry, figures: DumpFigures | undefined, fault: FirstFault | undefined): string {
  const lines = [`${entry.passName ?? entry.label}, on line ${entry.line + 1} of the log`];
  if (figures !== undefined) {
    const { instructions, counts, peaks } = figures;
    const changes = counts && `: ${counts.added} added, ${counts.removed} removed, ${counts.changed} changed`;
    lines.push(counted(instructions, 'instruction') + (changes ?? ''));
    if (peaks !== undefined) lines.push(`Peak: ${peakList(peaks)}`);
  }
  if (fault !== undefined) lines.push(`The first error, on line ${fault.line + 1}: ${fault.message}`);
  return lines.join('\n');
}

function peakList({ vgpr, sgpr, agpr }: NonNullable<DumpFigures['peaks']>): string {
  return [counted(vgpr, 'VGPR'), counted(sgpr, 'SGPR'), ...(agpr > 0 ? [counted(agpr, 'AGPR')] : [])].join(', ');
}
