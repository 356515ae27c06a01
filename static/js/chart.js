// <time-chart> draws columns of the table #figures, and marks the items of #events. Dragging asks the server for that
// stretch, which then comes at a finer step.
import { all } from './dom.js';

const HEIGHT = 180;
const LETTER_WIDTH = 10;
const LINE_COLOURS = ['--accent', '--amber'];
const MARK_COLOURS = new Map([['xid', '--red'], ['reboot', '--amber'], ['operation', '--text-muted']]);
const LEGEND_TIME = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
const darkness = matchMedia('(prefers-color-scheme: dark)');

/** @param {Element} element */
const secondsOf = (element) => Date.parse(element.querySelector('time')?.dateTime ?? '') / 1000;

/** @param {number} seconds */
const isoOf = (seconds) => new Date(Math.round(seconds) * 1000).toISOString();

/** @param {any} plot */
function zoom(plot) {
  const { left, width } = plot.select;
  if (width < 8) return;
  const url = new URL(location.href);
  url.searchParams.delete('range');
  url.searchParams.set('from', isoOf(plot.posToVal(left, 'x')));
  url.searchParams.set('to', isoOf(plot.posToVal(left + width, 'x') + 1));
  location.assign(url);
}

class TimeChart extends HTMLElement {
  // A refresh changes this, and then the table.
  static observedAttributes = ['data-to'];

  /** @type {any} */
  #plot;
  #holder = document.createElement('div');
  #redraw = () => requestAnimationFrame(() => this.#draw());
  #resizes = new ResizeObserver(this.#redraw);

  constructor() {
    super();
    const styles = Object.assign(document.createElement('link'), { rel: 'stylesheet', href: '/static/css/shadow/chart.css' });
    styles.addEventListener('load', this.#redraw);
    this.attachShadow({ mode: 'open' }).append(styles, this.#holder);
  }

  connectedCallback() {
    this.#resizes.observe(this);
    darkness.addEventListener('change', this.#redraw);
  }

  disconnectedCallback() {
    this.#resizes.disconnect();
    darkness.removeEventListener('change', this.#redraw);
    this.#plot?.destroy();
  }

  attributeChangedCallback() {
    this.#redraw();
  }

  /**
   * A canvas knows no variables.
   * @param {string} variable
   */
  #colour(variable) {
    this.#holder.style.color = `var(${variable})`;
    return getComputedStyle(this.#holder).color;
  }

  /** The times, and a line for each column. A step that the table lacks is a gap. */
  #read() {
    const [from, to] = [this.dataset.from, this.dataset.to].map((time) => Date.parse(time ?? '') / 1000);
    const step = Number(this.dataset.step) / 1000;
    const times = Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => from + index * step);
    const rows = new Map(all(document, '#figures tbody tr').map((row) => [secondsOf(row), row]));
    const labels = all(document, '#figures thead tr:last-child th');
    const lines = Array.from({ length: Number(this.dataset.columns) }, (_, index) => {
      const column = Number(this.dataset.firstColumn) + index;
      const figures = times.map((time) => Number.parseFloat(rows.get(time)?.children[column].textContent ?? ''));
      return { label: labels[column - 1].textContent, values: figures.map((figure) => (Number.isNaN(figure) ? null : figure)) };
    });
    return { times, to, lines: lines.filter(({ values }) => values.some((value) => value !== null)) };
  }

  /** @param {any} plot */
  #mark(plot) {
    const { ctx: canvas, bbox } = plot;
    canvas.save();
    canvas.setLineDash([4, 4]);
    canvas.lineWidth = devicePixelRatio;
    canvas.textAlign = 'center';
    canvas.textBaseline = 'bottom';
    /** @type {number[]} */
    const lettered = [];
    // Where marks crowd, only the gravest keeps its letter.
    for (const event of [...MARK_COLOURS.keys()].flatMap((kind) => all(document, `#events [data-kind="${kind}"]`))) {
      const kind = event.dataset.kind ?? '';
      const x = plot.valToPos(secondsOf(event), 'x', true);
      canvas.strokeStyle = canvas.fillStyle = this.#colour(MARK_COLOURS.get(kind) ?? '--text');
      canvas.beginPath();
      canvas.moveTo(x, bbox.top);
      canvas.lineTo(x, bbox.top + bbox.height);
      canvas.stroke();
      if (lettered.some((other) => Math.abs(other - x) < LETTER_WIDTH * devicePixelRatio)) continue;
      lettered.push(x);
      canvas.fillText(kind[0].toUpperCase(), x, bbox.top);
    }
    canvas.restore();
  }

  async #draw() {
    const { default: Plot } = /** @type {any} */ (await import('../vendor/uplot/uplot.js'));
    if (!this.isConnected || !this.clientWidth) return;
    const { times, to, lines } = this.#read();
    const { unit } = this.dataset;
    const [text, grid] = [this.#colour('--text-muted'), { stroke: this.#colour('--line'), width: 1 }];
    const axis = { stroke: text, grid, ticks: grid, font: `11px ${getComputedStyle(this).fontFamily}` };
    /** @type {(plot: unknown, least: number, most: number) => number[]} */
    const range = (_plot, _least, most) => [0, unit === '%' ? 100 : Math.max(1, (most ?? 0) * 1.1)];
    // While the pointer is away, the legend gives the newest point and its time.
    const newest = times.findLastIndex((_, index) => lines.some(({ values }) => values[index] !== null));
    /** @type {(plot: any, figure: unknown, line: number, index: number | null) => string} */
    const value = (plot, _figure, line, index) => {
      const figure = plot.data?.[line][index ?? newest] ?? null;
      if (figure === null) return '—';
      return line === 0 ? LEGEND_TIME.format(figure * 1000) : `${figure} ${unit}`;
    };
    const series = lines.map(({ label }, index) => (
      { label, value, stroke: this.#colour(LINE_COLOURS[index]), width: 1.5, dash: index ? [5, 3] : [], points: { show: false, filter: lonePoints } }
    ));
    this.#plot?.destroy();
    this.#plot = new Plot({
      width: this.clientWidth,
      height: HEIGHT,
      padding: [16, 12, 0, 0],
      scales: { x: { range: [times[0], to] }, y: { range } },
      axes: [axis, { ...axis, size: 44 }],
      series: [{ label: 'Time', value }, ...series],
      cursor: { sync: { key: 'monitoring' }, drag: { setScale: false } },
      hooks: { draw: [(/** @type {any} */ plot) => this.#mark(plot)], setSelect: [zoom] },
    }, [times, ...lines.map(({ values }) => values)], this.#holder);
  }
}

/**
 * A figure between two gaps makes no line, so it gets a dot.
 * @param {{ data: (number | null)[][] }} plot
 * @param {number} line
 */
function lonePoints({ data }, line) {
  const values = data[line];
  return [...values.keys()].filter((index) => values[index] !== null && (values[index - 1] ?? values[index + 1] ?? null) === null);
}

customElements.define('time-chart', TimeChart);
