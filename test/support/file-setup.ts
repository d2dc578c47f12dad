import { afterAll } from 'vitest';
import { cleanUpNow } from './scratch.ts';

afterAll(cleanUpNow);
