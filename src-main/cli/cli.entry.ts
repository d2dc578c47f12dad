#!/usr/bin/env node
import { existsSync } from 'node:fs';
import module from 'node:module';
import { join } from 'node:path';
import { homePath } from '../store/home.ts';

// Node 22 and newer can keep compiled code. Its usual place is the temporary folder, where other users can write.
const { enableCompileCache } = module as { enableCompileCache?(folder: string): unknown };
if (existsSync(homePath())) enableCompileCache?.(join(homePath(), 'compile-cache'));
const { runProgram } = await import('./program.ts');
await runProgram(process.argv.slice(2));
