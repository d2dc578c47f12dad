import { createHash } from 'node:crypto';

export type Dice = ReturnType<typeof createDice>;

/** The same seed always gives the same throws. */
export function createDice(seed) {
  let throws = 0;
  const below = (limit) => createHash('sha1').update(`${seed} ${throws++}`).digest().readUInt32BE() % limit;
  const chance = (percent) => below(100) < percent;
  return {
    below,
    chance,
    pick: (choices) => choices[below(choices.length)],
    some: (choices, percent) => choices.filter(() => chance(percent)),
    maybe: (percent, keys) => (chance(percent) ? keys : {}),
  };
}
