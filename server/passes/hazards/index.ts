// llc's `post-RA-hazard-rec`: one sweep in file order, in which each search sees all that has been inserted so far.
import { catalogue } from '../../analysis/hazards/catalogue';
import { isMfma, isWmma } from '../../analysis/hazards/matrix-core';
import { shortfall, type HazardRow } from '../../analysis/hazards/model';
import { Search } from '../../analysis/hazards/search';
import { isHeader } from '../../analysis/hazards/terms';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { matrixFacts } from '../../target/amdgpu/matrix';
import type { Opcode } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import type { Pass } from '../pass';
import { Inserter } from './inserter';
import { applyRemedy } from './remedies';

export const hazardRecognizer: Pass = {
  name: 'post-RA-hazard-rec',
  declines: lacksPassCounts,
  run: (copy) => new Padder(copy).run(),
};

function lacksPassCounts(fn: MachineFunction): string | undefined {
  const { subtarget } = fn;
  const counts = subtarget.has('mai-insts') ? isMfma : subtarget.has('gfx1250-insts') ? isWmma : undefined;
  const [unknown] = counts ? fn.select((opcode) => counts(opcode) && !matrixFacts(subtarget, opcode)) : [];
  return unknown && `no table says how many passes ${unknown.opcode.name} takes; make one with \`mir-lsp tables\``;
}

class Padder {
  private readonly search: Search;
  private readonly inserter: Inserter;
  private readonly rowsFor: (opcode: Opcode) => readonly HazardRow[];

  constructor(private readonly copy: WorkingCopy) {
    // A search that counts VALUs can go far, and no remedy brings in its earlier instruction where there was none.
    const rows = catalogue(copy.subtarget).filter(
      (row) => !('counts' in row) || row.counts !== 'VALUs' || copy.fn.hasOpcode(row.earlier),
    );
    this.search = new Search(copy.fn, copy.subtarget, { asLlc: true });
    this.inserter = new Inserter(copy);
    this.rowsFor = perOpcode((opcode) => rows.filter((row) => row.later(opcode)));
  }

  run(): void {
    for (const block of this.copy.fn.blocks) {
      for (let at = block.first; at !== undefined; at = at.next) {
        if (at.bundle === undefined || isHeader(at.bundle)) this.visit(at);
        else this.search.unseen.add(at);
      }
    }
  }

  private visit(later: Instruction): void {
    const { search, inserter } = this;
    const rows = this.rowsFor(later.opcode);
    let waitStates = 0;
    for (const row of rows) {
      const hazard = row.remedy === undefined ? search.find(row, later) : undefined;
      if (hazard !== undefined) waitStates = Math.max(waitStates, shortfall(hazard));
    }
    let mended: HazardRow | undefined;
    for (const row of rows) {
      // Of several rows for one hazard and remedy, the first that finds it decides.
      if (row.remedy === undefined || (row.name === mended?.name && row.remedy.kind === mended.remedy?.kind)) continue;
      const hazard = search.find(row, later);
      if (hazard === undefined) continue;
      mended = row;
      for (const made of applyRemedy(inserter, search, hazard, (move) => this.visit(move))) search.unseen.add(made);
    }
    inserter.nops(later, waitStates);
  }
}
