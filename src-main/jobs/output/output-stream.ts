import { stripVTControlCharacters } from 'node:util';
import { type ByteText, fromByteText } from '../../model/masking/byte-text.ts';
import type { MaskedStream } from '../../model/masking/secret-mask.ts';
import { failureLineOf, foldStackFrames } from './failure-line.ts';
import type { ReportLines } from './report-lines.ts';

const RECENT_BYTES = 4000;
const UNFINISHED_CHARACTER = /(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})$/;

/** One source of a job's output. It passes on masked bytes, and divides no character. */
export class OutputStream {
  private readonly keep: (bytes: Buffer) => void;
  private readonly mask: MaskedStream;
  private readonly reportLines: ReportLines | undefined;
  private unfinished: ByteText = '';
  private recent: ByteText = '';

  constructor(keep: (bytes: Buffer) => void, mask: MaskedStream, reportLines?: ReportLines) {
    this.keep = keep;
    this.mask = mask;
    this.reportLines = reportLines;
  }

  /** What its end says about a failure, without colours. */
  get failureLine(): string {
    return failureLineOf(stripVTControlCharacters(fromByteText(this.recent)));
  }

  write(bytes: Uint8Array): void {
    this.pass(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1'), false);
  }

  end(): void {
    this.pass('', true);
  }

  private pass(written: ByteText, isLast: boolean): void {
    const masked =
      this.unfinished + this.mask.push(this.reportLines?.push(written, isLast) ?? written, isLast);
    this.unfinished = isLast ? '' : (UNFINISHED_CHARACTER.exec(masked.slice(-3))?.[0] ?? '');
    const text = masked.slice(0, masked.length - this.unfinished.length);
    if (text === '') return;
    this.recent = foldStackFrames(this.recent + text).slice(-RECENT_BYTES);
    this.keep(Buffer.from(text, 'latin1'));
  }
}
