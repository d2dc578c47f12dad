// V8 takes seconds to optimise PostgreSQL's WebAssembly, which a test's embedded database is too short-lived to earn back.
if (process.argv[1]?.endsWith('embedded-host.js')) {
  require('node:v8').setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering');
}
