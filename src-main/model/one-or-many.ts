import * as z from 'zod';

/** A list, in which a single item may be written without brackets. */
export function oneOrMany<Item extends z.ZodType>(
  item: Item,
  most: number,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  const list = z.array(item).max(most);
  return z.preprocess(
    (value: z.input<Item> | z.input<Item>[]) => (Array.isArray(value) ? value : [value]),
    list,
  );
}
