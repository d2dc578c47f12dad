import { StringDecoder } from 'node:string_decoder';
import { stripVTControlCharacters } from 'node:util';
import type { ReportLines } from './report-lines.ts';
import type { SecretMask } from './secret-mask.ts';

const RECENT_CHARACTERS = 2000;

/** One source of a job's output, turned from bytes into text that is safe to store. */
export class OutputStream {
  private readonly decoder = new StringDecoder();
  private readonly keep: (text: string) => void;
  private readonly mask: SecretMask;
  private readonly reportLines: ReportLines | undefined;
  private recent = '';

  constructor(keep: (text: string) => void, mask: SecretMask, reportLines?: ReportLines) {
    this.keep = keep;
    this.mask = mask;
    this.reportLines = reportLines;
  }

  /** The last line that was not blank, without its colours. */
  get lastLine(): string {
    return (
      stripVTControlCharacters(this.recent)
        .trim()
        .split(/[\r\n]/)
        .at(-1)
        ?.trim() ?? ''
    );
  }

  write(bytes: Uint8Array): void {
    this.pass(this.decoder.write(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)), false);
  }

  end(): void {
    this.pass(this.decoder.end(), true);
  }

  private pass(decoded: string, isLast: boolean): void {
    const text = this.mask.push(this.reportLines?.push(decoded, isLast) ?? decoded, isLast);
    if (text === '') return;
    this.recent = (this.recent + text.slice(-RECENT_CHARACTERS)).slice(-RECENT_CHARACTERS);
    this.keep(text);
  }
}
