import PDFDocument from "pdfkit";
import { Typesetter, type Line, type TextStyle } from "./pdf-text.ts";

const MARGIN = 44;
const A4 = { width: 595, height: 842 };
const BOTTOM = A4.height - 52;

export const LEFT = MARGIN;
export const WIDTH = A4.width - 2 * MARGIN;

export const body: TextStyle = { size: 8.5, colour: "#1d2433" };
export const small: TextStyle = { size: 7, colour: "#566074" };

const heightOf = (lines: Line[]) => lines.reduce((sum, { height }) => sum + height, 0);

export interface Column {
  left: number;
  lines: Line[];
}

/** Pages that fill from the top, each with a numbered footer. */
export class Sheet {
  readonly document: PDFKit.PDFDocument;
  readonly type: Typesetter;
  y = MARGIN;
  /** Drawn again at the top of each new page, such as a table's head. */
  onNewPage: (() => void) | undefined;
  #pages = 0;

  constructor(
    info: PDFKit.DocumentInfo,
    private readonly footer: string,
  ) {
    this.document = new PDFDocument({ info, font: "", autoFirstPage: false, displayTitle: true });
    this.type = new Typesetter(this.document);
    this.#newPage();
  }

  #newPage(): void {
    this.document.addPage({ size: [A4.width, A4.height], margin: 0 });
    this.#pages += 1;
    const footer = this.type.wrap(`${this.footer} · Page ${this.#pages}`, WIDTH, small);
    this.type.draw(footer, LEFT, BOTTOM + 16);
    this.y = MARGIN;
    this.onNewPage?.();
  }

  /** Starts a page unless this much fits on the present one. */
  makeRoom(height: number): void {
    if (this.y + height > BOTTOM) this.#newPage();
  }

  fill(left: number, width: number, height: number, colour: string, below = 0): void {
    this.document.rect(left, this.y + below, width, height).fill(colour);
  }

  /** Columns side by side. They stay on one page unless they are taller than half of one. */
  row(columns: Column[], padding = 0, behind?: (height: number) => void): void {
    let rest = columns;
    do {
      const tallest = Math.max(...rest.map(({ lines }) => heightOf(lines)));
      this.makeRoom((tallest > BOTTOM / 2 ? 40 : tallest) + 2 * padding);
      const room = BOTTOM - this.y - 2 * padding;
      const height = Math.min(tallest, room) + 2 * padding;
      behind?.(height);
      rest = rest.map(({ left, lines }) => {
        let used = 0;
        const fitting =
          tallest <= room ? lines : lines.filter((line) => (used += line.height) <= room);
        this.type.draw(fitting, left, this.y + padding);
        return { left, lines: lines.slice(fitting.length) };
      });
      this.y += height;
    } while (rest.some(({ lines }) => lines.length > 0));
  }

  text(text: string, style: TextStyle): void {
    this.row([{ left: LEFT, lines: this.type.wrap(text, WIDTH, style) }]);
  }
}
