import { type ByteText, fromByteText, toByteText } from './byte-text.ts';
import { coloursIn } from './escapes.ts';
import { SecretFinder } from './secret-finder.ts';
import { SHORTEST_DERIVED } from './spellings.ts';

export const MASK = '***';

/** Hides some secrets, in all their spellings. */
export class SecretMask {
  private readonly secrets: string[];
  private finder: SecretFinder | undefined;

  constructor(secrets: Iterable<string>) {
    this.secrets = Array.from(secrets);
  }

  hide(text: string): string {
    if (this.secrets.length === 0) return text;
    return fromByteText(this.openStream().push(toByteText(text), true));
  }

  /** Whether a number gives a secret away. A short one is within many numbers by chance. */
  isRevealedBy(number: number): boolean {
    return this.secrets
      .map((secret) => secret.trim())
      .some(
        (secret) =>
          Number(secret) === number || (secret.length >= SHORTEST_DERIVED && String(number).includes(secret)),
      );
  }

  openStream(): MaskedStream {
    if (this.secrets.length > 0) this.finder ??= new SecretFinder(this.secrets);
    return new MaskedStream(this.finder);
  }
}

/** Hides secrets in a stream of bytes, wherever the writes happen to divide them. */
export class MaskedStream {
  private readonly finder: SecretFinder | undefined;
  /** The end of the last write, which may be the start of a secret. */
  private held = '';
  /** How much of `held` has been passed on, as itself or as a mask. */
  private passed = 0;
  /** Where, in `held`, the last mask's secret ends. */
  private maskedUntil = 0;

  constructor(finder: SecretFinder | undefined) {
    this.finder = finder;
  }

  push(piece: ByteText, isLast = false): ByteText {
    if (!this.finder) return piece;
    const text = this.held + piece;
    const { found, unfinishedFrom, doubtfulFrom } = this.finder.search(text, isLast);
    let { passed, maskedUntil } = this;
    let shown = '';
    for (const [from, until] of found) {
      if (from >= doubtfulFrom) break;
      if (until <= maskedUntil) continue;
      if (from >= maskedUntil) shown += text.slice(passed, Math.max(passed, from)) + MASK;
      // Colours within a secret stay, or one that ended there would run on.
      shown += coloursIn(text.slice(Math.max(from, passed), until));
      maskedUntil = until;
      passed = Math.max(passed, until);
    }
    this.held = text.slice(unfinishedFrom);
    this.passed = Math.max(passed, doubtfulFrom) - unfinishedFrom;
    this.maskedUntil = Math.max(0, maskedUntil - unfinishedFrom);
    return shown + text.slice(passed, Math.max(passed, doubtfulFrom));
  }
}
