import type { BlockView } from '../../shared/requests';
import { largeCount } from './counts';
import { svg, type GoTo } from './dom';
import { BOX_HEIGHT, layOut, layoutKey, MAX_BLOCKS, MAX_EDGES, shortLabel } from './layout';
import type { GraphLayout, Point } from './layout';

const MIN_SCALE = 0.02;
const MAX_SCALE = 3;
const WHEEL_ZOOM_RATE = 0.002;
const SCROLLBAR_ALLOWANCE = 16;

/** The control-flow graph, in a container that scrolls. */
export class GraphView {
  private blocks: readonly BlockView[] = [];
  private key: string | undefined;
  private layout: GraphLayout | undefined;
  private boxes: SVGElement[] = [];
  private edges: SVGElement[] = [];
  private current = -1;
  private scale = 1;

  constructor(
    private readonly container: HTMLElement,
    private readonly goTo: GoTo,
  ) {
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY * WHEEL_ZOOM_RATE));
    };
    container.addEventListener('wheel', onWheel, { passive: false });
    container.addEventListener('pointermove', (event) => {
      if (event.buttons === 1 && event.target !== container) container.scrollBy(-event.movementX, -event.movementY);
    });
  }

  /** Forgets the zoom and the scroll position, which suit one function only. */
  reset(): void {
    this.scale = 1;
    this.container.scrollTo(0, 0);
  }

  show(blocks: readonly BlockView[]): void {
    const key = layoutKey(blocks);
    if (key !== this.key) this.layout = layOut(blocks);
    this.key = key;
    this.blocks = blocks;
    this.current = -1;

    const { layout } = this;
    this.boxes = layout?.boxes.map((box, index) => this.drawBlock(blocks[index] as BlockView, box)) ?? [];
    this.edges = layout?.edges.map(drawEdge) ?? [];
    if (layout === undefined) {
      const notice = document.createElement('p');
      notice.textContent = `The graph is drawn for up to ${largeCount(MAX_BLOCKS, 'block')} and ${largeCount(MAX_EDGES, 'edge')}.`;
      return this.container.replaceChildren(notice);
    }
    const viewBox = `0 0 ${layout.width} ${layout.height}`;
    const picture = svg('svg', { viewBox, ...this.size(layout) }, [arrowheads(), ...this.edges, ...this.boxes]);
    this.container.replaceChildren(picture);
  }

  /** Marks the block that holds the line, with its edges, and scrolls to it. */
  setCursor(line: number): void {
    const index = this.blocks.findLastIndex((block) => block.firstLine <= line);
    if (index === this.current) return;
    this.boxes[this.current]?.classList.remove('current');
    this.boxes[index]?.classList.add('current');
    this.boxes[index]?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    this.layout?.edges.forEach(({ from, to }, edge) => {
      this.edges[edge]?.classList.toggle('current', from === index || to === index);
    });
    this.current = index;
  }

  /** Scales the picture about the middle of what is visible. */
  zoom(factor: number): void {
    const { container, layout } = this;
    const picture = container.querySelector('svg');
    if (layout === undefined || picture === null) return;

    const across = (container.scrollLeft + container.clientWidth / 2) / container.scrollWidth;
    const down = (container.scrollTop + container.clientHeight / 2) / container.scrollHeight;
    this.scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale * factor));
    for (const [name, value] of Object.entries(this.size(layout))) picture.setAttribute(name, String(value));
    container.scrollTo(
      across * container.scrollWidth - container.clientWidth / 2,
      down * container.scrollHeight - container.clientHeight / 2,
    );
  }

  /** Shrinks the picture until all of it is visible; if it is shrunk or enlarged already, restores its size. */
  toggleFit(): void {
    const { container, layout } = this;
    if (layout === undefined) return;
    const fitting = Math.min(
      (container.offsetWidth - SCROLLBAR_ALLOWANCE) / layout.width,
      (container.offsetHeight - SCROLLBAR_ALLOWANCE) / layout.height,
    );
    const atFullSize = Math.abs(this.scale - 1) < MIN_SCALE;
    this.zoom((atFullSize ? Math.min(1, fitting) : 1) / this.scale);
    this.boxes[this.current]?.scrollIntoView({ block: 'center', inline: 'center' });
  }

  private size(layout: GraphLayout): { width: number; height: number } {
    return { width: layout.width * this.scale, height: layout.height * this.scale };
  }

  private drawBlock(block: BlockView, { x, y, width }: GraphLayout['boxes'][number]): SVGElement {
    const box = svg('g', { class: 'block', transform: `translate(${x} ${y})`, tabindex: 0, role: 'link' }, [
      svg('title', {}, [`${block.label}, lines ${block.firstLine + 1} to ${block.lastLine + 1}`]),
      svg('rect', { x: -width / 2, y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx: 4 }),
      svg('text', { class: 'label', y: -3 }, [shortLabel(block.label)]),
      svg('text', { class: 'detail', y: 12 }, [largeCount(block.instructionCount, 'instruction')]),
    ]);
    box.addEventListener('click', () => this.goTo(block.firstLine));
    box.addEventListener('keydown', (event) => event.key === 'Enter' && this.goTo(block.firstLine));
    return box;
  }
}

function drawEdge({ from, to, points }: GraphLayout['edges'][number]): SVGElement {
  const [first, last] = [points[0], points.at(-1)] as [Point, Point];
  // Each inner point becomes a curve's control point, which rounds the corners.
  const curves = points.slice(1, -1).map((point, index) => {
    const next = points[index + 2] as Point;
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  });
  const d = `M${first.x} ${first.y}${curves.join('')}L${last.x} ${last.y}`;
  return svg('path', { class: from === to || last.y < first.y ? 'edge back' : 'edge', d });
}

function arrowheads(): SVGElement {
  const shape = { viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 8, markerHeight: 8 };
  const marker = (id: string): SVGElement =>
    svg('marker', { id, ...shape, markerUnits: 'userSpaceOnUse', orient: 'auto' }, [
      svg('path', { d: 'M0 0L8 4L0 8z' }),
    ]);
  return svg('defs', {}, [marker('arrow'), marker('current-arrow')]);
}
