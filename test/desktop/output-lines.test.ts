import { expect, test } from 'vitest';
import { lastLines } from '../../src-main/notify/compose.ts';
import { OutputLines } from '../../src-renderer/runs/output-lines.ts';

function arriving(...texts) {
  const lines = new OutputLines();
  for (const text of texts) lines.append({ offset: lines.nextOffset, text });
  return lines;
}

test('the rows are the same wherever the chunks were cut', () => {
  const text =
    'één\r\r\n\u001b[31mred\r\nstill red\u001b[0m plain\n\n10%\r50%\r100%\n\u001b[2K\u001b]0;title\u0007last';
  for (let cut = 0; cut <= text.length; cut++) {
    const lines = arriving(text.slice(0, cut), text.slice(cut));
    expect(lines.rows, `cut at ${cut}`).toEqual(['één', 'red', 'still red plain', '', '100%', 'last']);
    expect(lines.spans(2)).toEqual([
      { text: 'still red', classes: 'ansi-red' },
      { text: ' plain', classes: '' },
    ]);
    expect(lines.spans(4)).toEqual([{ text: '100%', classes: '' }]);
  }
});

test('output that was left out is a row that says how much', () => {
  const lines = arriving('héad');
  lines.append({ offset: 5005, text: 'tail\n' });
  expect(lines.rows).toEqual(['héad', '… 5,000 bytes left out …', 'tail']);
});

test('a line without end is broken into rows, and loses nothing', () => {
  const lines = arriving('x'.repeat(4500), 'x'.repeat(1000));
  expect(lines.rows.map((row) => row.length)).toEqual([2000, 2000, 1500]);
});

test('a notice keeps a line that ends in several carriage returns', () => {
  expect(lastLines('10%\r100%\r\r\nDisk full\r\r\n')).toBe('100%\nDisk full');
});

test('search ignores letter case and colour codes', () => {
  expect(arriving('ok\nDisk \u001b[1mFULL\u001b[0m\ndisk full\n').find('disk full')).toEqual([1, 2]);
});
