import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { drawing, type Drawing } from './drawing.ts';

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
const colours = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const dashes = ['none', '7 3', '2 3'];

export interface Stroke {
  stroke: string;
  strokeDasharray: string;
}

/** How the series with this index is drawn. When the colours run out, lines are dashed. */
export function strokeOf(series: number): Stroke {
  const round = Math.floor(series / colours.length);
  return {
    stroke: colours[series % colours.length]!,
    strokeDasharray: dashes[round % dashes.length]!,
  };
}

/** The dots of a dashed series are hollow, so that it is known without its line. */
export const dotOf = ({ stroke, strokeDasharray }: Stroke): { stroke: string; fill: string } => ({
  stroke,
  fill: strokeDasharray === 'none' ? stroke : '#fff',
});

export const baselineStroke: Stroke = { stroke: '#666666', strokeDasharray: '4 4' };
export const untrainedDashes = '2 3';
/** With more models than this, their untrained twins' curves would hide them. */
export const mostWithCompanions = 3;

export const centredAxis = { labelAnchor: 'center', labelArrow: false } as const;
export const scoreAxis = { labelArrow: false, grid: true, nice: true, ticks: 6 } as const;

export function plot(label: string, options: Plot.PlotOptions): Drawing {
  const { document } = parseHTML('<html></html>');
  const { width = 440, height = 310 } = options;
  const frame = { width, height, marginLeft: 48, marginTop: 30, marginBottom: 42 };
  const drawn = Plot.plot({ ...frame, ...options, document });
  drawn.querySelector('style')?.remove();
  // Assistive software reads the drawing as one image, with the label that it is given here.
  drawn.querySelectorAll('[aria-label]').forEach((group) => group.removeAttribute('aria-label'));
  const markup = `<g text-anchor="middle" fill="currentColor">${drawn.innerHTML}</g>`;
  return drawing({ width, height, label }, { markup });
}
