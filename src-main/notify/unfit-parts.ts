import { messageOf } from '../model/errors.ts';

/** The parts for which `use` throws, with the first cause. If none fails alone, all are to blame. */
export function findUnfitParts<Part>(
  parts: Part[],
  use: (parts: Part[]) => unknown,
): { parts: Part[]; cause: string } | undefined {
  const causeOf = (some: Part[]): string | undefined => {
    try {
      use(some);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  const cause = causeOf(parts);
  if (cause === undefined) return undefined;
  const unfit = parts.filter((part) => causeOf([part]) !== undefined);
  return { parts: unfit.length > 0 ? unfit : parts, cause };
}
