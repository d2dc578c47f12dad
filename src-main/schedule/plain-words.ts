/** `a, b and c`. */
export function joinWords(words: readonly string[], conjunction = 'and'): string {
  return words.length < 2
    ? words.join('')
    : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

/** `1st`, `22nd`, `last`. */
export function ordinal(number: number | 'last'): string {
  if (number === 'last') return number;
  const isTeen = Math.floor((number % 100) / 10) === 1;
  return `${number}${(!isTeen && ['th', 'st', 'nd', 'rd'][number % 10]) || 'th'}`;
}

/** `day`, or `3 days`: what follows "every". */
export function everyCount(count: number, unit: string): string {
  return count === 1 ? unit : `${count} ${unit}s`;
}

/** Numbers in order, with three or more in a row given as a range: `Monday to Friday`. */
export function spans(numbers: readonly number[], word: (number: number) => string): string[] {
  return numbers.flatMap((number, index) => {
    if (numbers[index - 1] === number - 1) return [];
    let last = number;
    while (numbers.includes(last + 1)) last++;
    if (last === number) return [word(number)];
    return last === number + 1 ? [word(number), word(last)] : [`${word(number)} to ${word(last)}`];
  });
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
