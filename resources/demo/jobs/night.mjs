import { readFile, writeFile } from 'node:fs/promises';
import { between, money, numbersTo, sum, workThrough } from './steps.mjs';

const WAREHOUSES = ['north', 'south', 'west'];
const PRICES = { Coffee: 2290, Flour: 129, 'Olive oil': 1249, Rice: 239, Sugar: 149, Tea: 2990 };
const anyOf = (items) => items[between(0, items.length - 1)];

// Each step writes a file named for the business date, so a step that is run again replaces its own work.
const salesFile = (job) => `inbox/sales-${job.run.businessDate}.csv`;
const workFile = (job, name, type = 'json') => `work/${name}-${job.run.businessDate}.${type}`;
const keep = (job, name, value) => writeFile(workFile(job, name), JSON.stringify(value));
const kept = async (job, name) => JSON.parse(await readFile(workFile(job, name), 'utf8'));

export async function sendSales(job) {
  const lines = [];
  await workThrough(job, numbersTo(between(1100, 1300)), { doing: 'Reading the tills', seconds: 3 }, () =>
    lines.push([anyOf(WAREHOUSES), anyOf(Object.keys(PRICES)), between(1, 12)].join(',')),
  );
  await writeFile(salesFile(job), lines.join('\n'));
  job.comment(`${lines.length} sales sent`);
}

export async function load(job) {
  const lines = (await readFile(salesFile(job), 'utf8')).split('\n').filter(Boolean);
  const sales = [];
  await workThrough(job, lines, { doing: 'Loading sales', seconds: 4 }, (line) => {
    const [warehouse, product, quantity] = line.split(',');
    sales.push({ warehouse, product, quantity: Number(quantity) });
  });
  await keep(job, 'sales', sales);
  job.item(salesFile(job));
  job.metric('rows', sales.length);
  job.comment(`${sales.length} sales loaded`);
}

export async function post(job) {
  let takings = 0;
  await workThrough(job, await kept(job, 'sales'), { doing: 'Posting', seconds: 4 }, (sale) => {
    takings += PRICES[sale.product] * sale.quantity;
  });
  await keep(job, 'takings', takings);
  job.metric('takings', takings / 100);
  job.comment(`${money(takings)} posted`);
}

export async function updateStock(job) {
  const sales = (await kept(job, 'sales')).filter(({ warehouse }) => warehouse === job.run.target);
  let units = 0;
  await workThrough(job, sales, { doing: 'Counting down stock', seconds: 2 }, ({ quantity }) => {
    units += quantity;
  });
  await keep(job, `stock-${job.run.target}`, units);
  job.metric('units', units);
  job.comment(`${units} units left the ${job.run.target} warehouse`);
}

export async function rank(job) {
  const sold = {};
  await workThrough(job, await kept(job, 'sales'), { doing: 'Ranking', seconds: 3 }, (sale) => {
    sold[sale.product] = (sold[sale.product] ?? 0) + sale.quantity;
  });
  const ranking = Object.keys(sold).sort((one, other) => sold[other] - sold[one]);
  await keep(job, 'ranking', ranking);
  job.comment(`${ranking[0]} sold best`);
}

export async function report(job) {
  const units = await Promise.all(WAREHOUSES.map((warehouse) => kept(job, `stock-${warehouse}`)));
  const lines = [
    `Daily report for ${job.run.businessDate}`,
    `Takings: ${money(await kept(job, 'takings'))}`,
    `Units sold: ${sum(units)}`,
    `Best sellers: ${(await kept(job, 'ranking')).slice(0, 3).join(', ')}`,
  ];
  await writeFile(workFile(job, 'report', 'txt'), `${lines.join('\n')}\n`);
  console.log(lines.join('\n'));
  job.comment(lines[1]);
}

export function readReport(job) {
  return readFile(workFile(job, 'report', 'txt'), 'utf8');
}
