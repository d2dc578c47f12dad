import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './styles/tokens.css';
import './styles/base.css';
import './data/zod-without-eval.ts';
import { createRoot } from 'react-dom/client';
import { App } from './shell/app.tsx';
import { followDesktop } from './shell/follow-desktop.ts';

await followDesktop();
createRoot(document.getElementById('root') as HTMLElement).render(<App />);
