import { Graph, layout } from '@dagrejs/dagre';
import type { BlockView } from '../../shared/requests';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface GraphLayout {
  readonly width: number;
  readonly height: number;
  /** The centre and width of each block. */
  readonly boxes: readonly (Point & { readonly width: number })[];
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
  graph.setGraph({ nodesep: 24, ranksep: 32, edgesep: 12, marginx: 16, marginy: 16 });
  blocks.forEach((block, index) => graph.setNode(String(index), { width: boxWidth(block), height: BOX_HEIGHT }));
  blocks.forEach((block, index) => {
    for (const successor of block.successors) graph.setEdge(String(index), String(successor), {});
  });
  layout(graph);

  const { width, height } = graph.graph();
  return {
    width,
    height,
    boxes: blocks.map((_, index) => graph.node(String(index))),
    edges: graph.edges().map((edge) => ({ from: Number(edge.v), to: Number(edge.w), points: graph.edge(edge).points })),
  };
}

function boxWidth(block: BlockView): number {
  return Math.max(MIN_BOX_WIDTH, Math.ceil(shortLabel(block.label).length * CHARACTER_WIDTH) + BOX_PADDING);
}
