import type { RefObject } from 'react';
import { useSize } from '../state/use-size';

/** The narrowest column that can still be pointed at, and the most columns that the worker gives. */
const COLUMN_PX = 3;
const MAX_COLUMNS = 300;
/** The width of the labels to the left of a chart. */
const AXIS_PX = 48;

/** How wide the plots in `holder` are, and how many columns fit: none until it is measured. */
export function useChartRoom(holder: RefObject<HTMLElement | null>): { pixels: number; columns: number } {
  const pixels = Math.max(0, useSize(holder).width - AXIS_PX);
  return { pixels, columns: Math.min(MAX_COLUMNS, Math.floor(pixels / COLUMN_PX)) };
}
