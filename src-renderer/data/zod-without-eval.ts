import * as z from 'zod';

// Zod probes for `eval` when it makes its first schema, which the content security policy reports.
z.config({ jitless: true });
