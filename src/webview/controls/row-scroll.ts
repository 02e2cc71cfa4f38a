export const ROW_PX = 24;
/** Browsers misplace elements in a taller box. Beyond it, a pixel of scrolling passes more than a pixel of rows. */
const MAX_HEIGHT_PX = 6_000_000;
/** Rows are asked for in blocks, with one to spare on each side, so that most scrolling asks nothing. */
const BLOCK = 25;
const MAX_PAGE = 200;
/** Rows drawn beyond each edge, so that scrolling shows no blank. */
const OVERSCAN = 12;

export function pageAt(firstRow: number, viewPx: number, rowPx = ROW_PX): { offset: number; limit: number } {
  return {
    offset: Math.max(0, Math.floor(firstRow / BLOCK) - 1) * BLOCK,
    limit: Math.min(MAX_PAGE, (Math.ceil(viewPx / rowPx / BLOCK) + 3) * BLOCK),
  };
}

/** The arithmetic of a list whose rows are all one height. `firstRow` is the row at the top, with its fraction. */
export class RowScroll {
  readonly heightPx: number;
  readonly rowsInView: number;
  private readonly lastFirstRow: number;

  constructor(
    total: number,
    private readonly viewPx: number,
    private readonly rowPx = ROW_PX,
  ) {
    this.heightPx = Math.min(total * rowPx, MAX_HEIGHT_PX);
    this.rowsInView = viewPx / rowPx;
    this.lastFirstRow = Math.max(0, total - this.rowsInView);
  }

  firstRowAt(scrollTop: number): number {
    return this.lastFirstRow && (scrollTop / (this.heightPx - this.viewPx)) * this.lastFirstRow;
  }

  scrollTopOf(firstRow: number): number {
    return this.lastFirstRow && Math.min(1, firstRow / this.lastFirstRow) * (this.heightPx - this.viewPx);
  }

  isNear(index: number, firstRow: number): boolean {
    const first = Math.min(firstRow, this.lastFirstRow);
    return index >= first - OVERSCAN && index <= first + this.rowsInView + OVERSCAN;
  }

  topOf(index: number, firstRow: number): number {
    return Math.round(this.scrollTopOf(firstRow) + (index - Math.min(firstRow, this.lastFirstRow)) * this.rowPx);
  }

  /** The first row that shows row `index`: by the least move if it is near, and in the middle if not. */
  showing(index: number, firstRow: number): number {
    const nearest = Math.min(index, Math.max(firstRow, index + 1 - this.rowsInView));
    const wanted = Math.abs(nearest - firstRow) > this.rowsInView ? index - this.rowsInView / 2 : nearest;
    return Math.max(0, Math.min(wanted, this.lastFirstRow));
  }
}
