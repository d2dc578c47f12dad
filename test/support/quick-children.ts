import { join } from 'node:path';
import { bundle } from '../../scripts/bundle.js';
import { root } from '../../scripts/project.js';

/** A global setup that makes Node processes cheap to start, as the tests start many hundreds. Benchmarks go without. */
export default async function setUp(project?: { onTestsRerun?(handler: () => unknown): void }) {
  await bundle();
  project?.onTestsRerun?.(bundle);
  process.env.BELFRY_ENTRIES_BUILT = '1';
  // With this set, Node parses every root certificate as it starts. Tests trust only their own.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const preload = JSON.stringify(join(root, 'test/support/unoptimised-host.cjs'));
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ''} --require ${preload}`;
}
