// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a job names a run value

import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeAll, expect, test } from 'vitest';
import { describeShared } from '../support/each-database.ts';
import { createFirm, type Firm } from '../support/firm.ts';
import { listen } from './servers.ts';

const bodies: string[] = [];
const port = await listen(
  createServer(async (request, response) => {
    bodies.push(await text(request));
    response.end();
  }),
);
const url = `http://127.0.0.1:${port}/`;

describeShared('a JSON body', () => {
  let firm: Firm;
  const apply = (yaml: string) =>
    firm.belfry.files.apply({ file: { name: 'tasks.yaml', bytes: Buffer.from(yaml) } });
  async function sentBy(task: string) {
    expect(await firm.ended(await firm.request(task))).toMatchObject({ status: 'done' });
    return bodies.splice(0);
  }
  beforeAll(async () => {
    firm = await createFirm();
    await firm.belfry.keys.generate();
    await firm.belfry.secrets.set({ name: 'key', value: 'sh"hh\n' });
    await firm.doer();
  });

  test('from a task file arrives with its numbers and its order of keys, and is exported so', async () => {
    await apply(`
x-common: &common { zz: 007, 10: 0x10, 2: 1.10 }
tasks:
  - name: filed
    job:
      composite:
        - http: ${url}
          json: { total: 1234567890123456789, <<: *common, key: { secret: key }, t: "\${BELFRY_TASK}" }
        - http: { url: "${url}", json: { a: [1, null], bb: '{"secret":"x"}' } }
`);
    expect(await sentBy('filed')).toEqual([
      '{"total":1234567890123456789,"zz":7,"10":16,"2":1.10,"key":"sh\\"hh","t":"filed"}',
      '{"a":[1,null],"bb":"{\\"secret\\":\\"x\\"}"}',
    ]);
    await expect(firm.belfry.secrets.delete({ name: 'key' })).rejects.toThrow('filed');
    const { changes } = await apply((await firm.belfry.files.export()).text);
    expect(changes.filter(({ change }) => change !== 'none')).toEqual([]);
  });

  test('from the form, its text view or a program arrives as it was given', async () => {
    const jsonText = '{ "id": 1234567890123456789, "a": 1.0 }';
    await firm.add({ name: 'typed', job: { http: { url, jsonText } } });
    await firm.add({ name: 'value', job: { http: { url, json: { total: 1, a: 2 } } } });
    const yaml = `{ name: text, job: { http: "${url}", json: 12345678901234567891 } }`;
    await firm.add(await firm.belfry.editing.readText({ text: yaml }));
    expect(await sentBy('typed')).toEqual([jsonText]);
    expect(await sentBy('value')).toEqual(['{"total":1,"a":2}']);
    expect(await sentBy('text')).toEqual(['12345678901234567891']);
    await expect(firm.add({ name: 'half', job: { http: { url, jsonText: '{' } } })).rejects.toThrow(
      'not JSON',
    );
  });

  test('a number that arguments cannot hold is refused', async () => {
    const yaml =
      'tasks:\n  - name: m\n    job:\n      module: m.js\n      arguments: [0.1, 1234567890123456789]\n';
    await expect(apply(yaml)).rejects.toThrow(/tasks.yaml:5: .*1234567890123456789 would be rounded/);
  });
});
