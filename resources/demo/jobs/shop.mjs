import { readFile, writeFile } from 'node:fs/promises';
import { between, numbersTo, workThrough } from './steps.mjs';

export async function collectOrders(job) {
  const orders = numbersTo(Math.max(0, between(-2, 6))).map((number) => `ORD-${job.run.id}${number}`);
  if (orders.length === 0) return job.idle();
  await workThrough(job, orders, { doing: 'Handing over orders', seconds: 3 }, (order) => {
    console.log(`${order} goes to the warehouse.`);
    job.item(order);
  });
  job.metric('orders', orders.length);
  job.comment(orders.length === 1 ? '1 order' : `${orders.length} orders`);
}

export async function importPrices(job) {
  const { separator } = job.arguments;
  const [heading, ...lines] = (await readFile('inbox/supplier-prices.csv', 'utf8')).trim().split(/\r?\n/);
  console.log(`The file begins: ${heading}`);
  if (heading.split(separator).length !== 3) {
    throw new Error(
      `Expected 3 columns split by "${separator}", but the file begins "${heading}". Change "separator" in this task's arguments.`,
    );
  }
  await writeFile('work/prices.json', JSON.stringify(lines.map((line) => line.split(separator))));
  job.metric('prices', lines.length);
  job.comment(`${lines.length} prices imported`);
}
