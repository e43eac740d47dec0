import type { FunctionView } from '../../shared/requests';
import type { FromPage, ToPage } from '../view/messages';
import { largeCount } from './counts';
import { element } from './dom';
import { GraphView } from './graph';
import { PeakList } from './peaks';
import { PressurePlot } from './plot';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

const ZOOM_STEP = 1.4;

const extension = acquireVsCodeApi();
const goTo = (line: number): void => extension.postMessage({ kind: 'goTo', line });
const graph = new GraphView(element('#graph'), goTo);
const plot = new PressurePlot(goTo);
const peaks = new PeakList(goTo);
/** The file and the name of the function that was last shown. */
let shown: string | undefined;
let shownContent: string | undefined;

// VS Code learns late that the page took the focus, and would take it back from the editor that a click went to.
element('main').addEventListener('mousedown', (event) => event.preventDefault());
element('#zoom-in').addEventListener('click', () => graph.zoom(ZOOM_STEP));
element('#zoom-out').addEventListener('click', () => graph.zoom(1 / ZOOM_STEP));
element('#zoom-fit').addEventListener('click', () => graph.toggleFit());
window.addEventListener('message', ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === 'function') return show(data.view, data.uri);
  graph.setCursor(data.line);
  plot.setCursor(data.line);
});
extension.postMessage({ kind: 'ready' });

function show(view: FunctionView | null, uri: string | undefined): void {
  // Drawing it again would scroll the graph back to the cursor.
  const content = JSON.stringify([uri, view]);
  if (content === shownContent) return;
  shownContent = content;

  element('#empty').hidden = view !== null;
  element('main').hidden = view === null;
  if (view === null) return;

  const identity = JSON.stringify([uri, view.name]);
  if (identity !== shown) for (const part of [graph, peaks]) part.reset();
  shown = identity;

  const instructions = view.blocks.reduce((sum, block) => sum + block.instructionCount, 0);
  element('h1').textContent = view.name;
  element('#summary').textContent =
    `${largeCount(view.blocks.length, 'block')}, ${largeCount(instructions, 'instruction')}`;
  element('#occupancy').textContent = view.occupancy?.summary ?? '';
  if (view.pressure !== undefined) peaks.show(view.pressure);
  plot.show(view.pressure, view.occupancy?.thresholds ?? []);
  graph.show(view.blocks);
}
