import { Graph, layout } from '@dagrejs/dagre';
import type { BlockView } from '../../shared/requests';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The centre and width of a block. */
interface Box extends Point {
  readonly width: number;
}

export interface GraphLayout {
  readonly width: number;
  readonly height: number;
  readonly boxes: readonly Box[];
  readonly edges: readonly { readonly from: number; readonly to: number; readonly points: readonly Point[] }[];
}

export const BOX_HEIGHT = 40;
/** Past these, the layout takes many seconds and the picture shows nothing. */
export const MAX_BLOCKS = 1000;
export const MAX_EDGES = 2500;

const MIN_BOX_WIDTH = 112;
const BOX_PADDING = 20;
const CHARACTER_WIDTH = 7.4;
const MAX_LABEL_LENGTH = 32;
const GAP = 24;
const MARGIN = 16;
/** How far the loop of a block that follows itself stands out from its right side. */
const LOOP_REACH = 22;

export function shortLabel(label: string): string {
  return label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH - 1)}…` : label;
}

/** Equal for blocks that are laid out alike, so that an edit of instructions costs no new layout. */
export function layoutKey(blocks: readonly BlockView[]): string {
  return JSON.stringify(blocks.map((block) => [boxWidth(block), block.successors]));
}

/** Gives nothing for a graph past the limits. */
export function layOut(blocks: readonly BlockView[]): GraphLayout | undefined {
  const edgeCount = blocks.reduce((sum, block) => sum + block.successors.length, 0);
  if (blocks.length > MAX_BLOCKS || edgeCount > MAX_EDGES) return undefined;
  if (blocks.length === 0) return { width: 0, height: 0, boxes: [], edges: [] };

  const graph = new Graph();
  // dagre cannot route an edge from a block to itself, so it only gets to leave room for those.
  const looping = blocks.flatMap(({ successors }, index) => (successors.includes(index) ? [index] : []));
  const room = looping.length > 0 ? LOOP_REACH : 0;
  graph.setGraph({ nodesep: GAP + 2 * room, ranksep: 32, edgesep: 12, marginx: MARGIN + room, marginy: MARGIN });
  blocks.forEach((block, index) => graph.setNode(String(index), { width: boxWidth(block), height: BOX_HEIGHT }));
  blocks.forEach(({ successors }, index) => {
    for (const successor of successors) if (successor !== index) graph.setEdge(String(index), String(successor), {});
  });
  layout(graph);

  const { width, height } = graph.graph();
  const boxes: Box[] = blocks.map((_, index) => graph.node(String(index)));
  const edges = graph
    .edges()
    .map((edge) => ({ from: Number(edge.v), to: Number(edge.w), points: graph.edge(edge).points }));
  const loops = looping.map((index) => ({ from: index, to: index, points: loopBeside(boxes[index] as Box) }));
  return { width, height, boxes, edges: [...edges, ...loops] };
}

/** Leaves the right side low and comes back to it high. */
function loopBeside({ x, y, width }: Box): Point[] {
  const [side, rise] = [x + width / 2, BOX_HEIGHT / 4];
  return [
    { x: side, y: y + rise },
    { x: side + LOOP_REACH, y: y + rise },
    { x: side + LOOP_REACH, y: y - rise },
    { x: side, y: y - rise },
  ];
}

function boxWidth(block: BlockView): number {
  return Math.max(MIN_BOX_WIDTH, Math.ceil(shortLabel(block.label).length * CHARACTER_WIDTH) + BOX_PADDING);
}
